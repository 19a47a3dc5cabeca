-- The hours of a period that have feature rows, or should have.
SELECT DISTINCT DATE_TRUNC('hour', window_end) AS hour_start
FROM window_status
WHERE
    side = '${side}'
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC'
    AND NOT is_counts_only
    AND (digest > 0 OR stored_rows > 0)
ORDER BY hour_start;
