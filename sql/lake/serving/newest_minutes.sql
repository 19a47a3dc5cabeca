-- The newest covered minute of each side. A quiet minute of a load has no status.
-- One whose rows were left out on purpose cannot be served either.
WITH covered AS (
    SELECT
        side,
        MAX(window_end) AS window_end,
        MAX_BY(is_stale, window_end) AS is_stale
    FROM coverage
    GROUP BY side
)

SELECT
    side,
    CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) AS minute,
    COALESCE(stored_rows, 0) AS row_count,
    COALESCE(digest, 0) AS digest,
    covered.is_stale
    OR (side, DATE_TRUNC('hour', window_end)) IN (
        SELECT
            side,
            hour_start
        FROM counts_only_hours
    ) AS is_stale
FROM covered
LEFT JOIN window_status USING (side, window_end);
