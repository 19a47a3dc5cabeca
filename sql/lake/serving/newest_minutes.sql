-- The newest covered minute of each side. A quiet minute of a load has no status.
-- One whose rows were left out on purpose cannot be served either.
WITH covered AS (
    SELECT
        side,
        MAX(window_end) AS window_end,
        MAX_BY(is_stale, window_end) AS is_stale
    FROM coverage
    GROUP BY side
),

logged AS (
    SELECT
        side,
        MAX_BY(digest, revision) AS logged_digest,
        MAX_BY(row_count, revision) AS logged_rows,
        MAX_BY(service_area, revision) AS logged_area
    FROM window_log
    INNER JOIN covered USING (side, window_end)
    WHERE writer <> 'loss'
    GROUP BY side
),

-- Where the rows only lack events, the store judges whether those are late ones, and how many.
judged AS (
    SELECT
        side,
        window_end,
        stored_rows,
        digest,
        logged_digest,
        covered.is_stale,
        COALESCE(
            logged_digest < digest AND logged_rows = stored_rows AND logged_area = service_area,
            FALSE
        ) AS only_lacks_events
    FROM covered
    LEFT JOIN window_status USING (side, window_end)
    LEFT JOIN logged USING (side)
    CROSS JOIN schema_info
)

SELECT
    side,
    CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) AS minute,
    COALESCE(stored_rows, 0) AS row_count,
    COALESCE(IF(only_lacks_events, logged_digest, digest), 0) AS digest,
    COALESCE(digest, 0) AS awaited_digest,
    (is_stale AND NOT only_lacks_events)
    OR (side, DATE_TRUNC('hour', window_end)) IN (
        SELECT
            side,
            hour_start
        FROM counts_only_hours
    ) AS is_stale
FROM judged;
