-- A stream that has no state goes on after the records that are stored, so that none is doubled.
WITH stored AS (
    SELECT
        side,
        source,
        position
    FROM events
    UNION ALL
    SELECT
        side,
        source,
        position
    FROM rejected_events
)

SELECT
    source,
    MAX(position) AS position
FROM stored
WHERE side = '${side}' AND source LIKE 'kafka:%'
GROUP BY source;
