SELECT
    side,
    MAX(window_end) AS window_end
FROM window_log
GROUP BY side;
