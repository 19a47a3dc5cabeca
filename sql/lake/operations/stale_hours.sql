SELECT DISTINCT DATE_TRUNC('hour', window_end) AS hour_start
FROM window_status
WHERE
    side = '${side}'
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC'
    AND is_stale
ORDER BY hour_start;
