-- An hour that has no feature rows by design is stale if its counts are.
SELECT
    DATE_TRUNC('hour', window_end) AS hour_start,
    BOOL_OR(is_stale) AS is_stale,
    BOOL_OR(has_stale_counts) AS has_stale_counts
FROM window_status
WHERE
    side = '${side}'
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC'
    AND (is_stale OR has_stale_counts)
GROUP BY 1
ORDER BY 1;
