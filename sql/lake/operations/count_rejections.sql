-- What the streams stored in the last quarter of an hour, for each side that has rejected records.
-- The reason is the commonest of that time, or of all time if it had none.
WITH reasons AS (
    SELECT
        side,
        reason,
        COUNT_IF(rejected_at > NOW() - INTERVAL '15' MINUTE) AS recent,
        COUNT(*) AS total
    FROM rejected_events
    WHERE source LIKE 'kafka:%'
    GROUP BY side, reason
),

accepted AS (
    SELECT
        side,
        COUNT(*) AS recent_events
    FROM events
    WHERE source LIKE 'kafka:%' AND ingested_at > NOW() - INTERVAL '15' MINUTE
    GROUP BY side
)

SELECT
    side,
    COALESCE(MAX(recent_events), 0) AS recent_events,
    SUM(recent) AS recently_rejected,
    MAX_BY(reason, ARRAY[recent, total]) AS commonest_reason
FROM reasons
LEFT JOIN accepted USING (side)
GROUP BY side;
