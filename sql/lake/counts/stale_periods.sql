-- The stale minutes, in periods of a size that one statement can count. Trino writes to at most
-- a hundred partitions at a time, so a period stays within five years.
WITH stale AS (
    SELECT
        window_end,
        SUM(event_count) OVER (ORDER BY window_end) / ${most_events} AS batch
    FROM minute_status
    WHERE
        side = '${side}'
        AND window_end >= TIMESTAMP '${from} UTC'
        AND window_end < TIMESTAMP '${to} UTC'
        AND (is_stale OR ${even_if_fresh})
)

SELECT
    MIN(window_end) AS first_window,
    MAX(window_end) AS last_window,
    COUNT(*) AS minutes
FROM stale
GROUP BY batch, YEAR(window_end) / 5
ORDER BY first_window;
