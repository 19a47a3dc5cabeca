-- The spans of the loads, and without an end, the minutes since a stream first ran.
SELECT
    side,
    first_window,
    last_window
FROM loaded_spans
UNION ALL
SELECT
    side,
    MIN(window_end) AS first_window,
    NULL AS last_window
FROM window_log
WHERE writer = 'stream'
GROUP BY side;
