-- How many records of each file are stored. The reason is NULL for events.
SELECT
    side,
    origin AS source,
    NULL AS reason,
    SUM(row_count) AS records
FROM (
    ${event_summary}
)
CROSS JOIN UNNEST(minutes)
WHERE origin LIKE 'file:%'
GROUP BY side, origin
UNION ALL
SELECT
    side,
    source,
    reason,
    COUNT(*) AS records
FROM rejected_events
WHERE source LIKE 'file:%'
GROUP BY side, source, reason;
