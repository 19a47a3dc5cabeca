-- The first stale window of each side and hour, and the first with stale counts.
-- An hour that has no feature rows by design is stale if its counts are.
SELECT
    side,
    MIN(window_end) FILTER (WHERE is_stale) AS features,
    MIN(window_end) FILTER (WHERE has_stale_counts) AS counts
FROM window_status
WHERE
    side IN (
        '${sides.name}'
    )
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC'
    AND (is_stale OR has_stale_counts)
GROUP BY side, DATE_TRUNC('hour', window_end)
ORDER BY MIN(window_end);
