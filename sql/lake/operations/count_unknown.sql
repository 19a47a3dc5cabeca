SELECT
    side,
    COUNT(*) AS minutes
FROM unknown_windows
WHERE window_end <= CURRENT_TIMESTAMP
GROUP BY side;
