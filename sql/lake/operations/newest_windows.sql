-- A fresh stream writes no window at or before these.
WITH stored AS (
    SELECT
        "partition".side,
        data.window_end.max AS window_end
    FROM "features$partitions"
    UNION ALL
    SELECT
        side,
        window_end
    FROM packed_counts
    UNION ALL
    SELECT
        side,
        window_end
    FROM window_log
    WHERE writer = 'stream'
    UNION ALL
    SELECT
        side,
        hour_start + INTERVAL '1' HOUR AS window_end
    FROM expired_hours
    WHERE table_name = 'features'
)

SELECT
    side,
    MAX(window_end) AS window_end
FROM stored
GROUP BY side;
