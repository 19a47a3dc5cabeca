SELECT DISTINCT
    side,
    DATE_TRUNC('hour', window_end) AS hour_start
FROM window_status
WHERE is_stale
ORDER BY side, hour_start;
