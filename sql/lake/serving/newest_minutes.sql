-- The newest covered minute of each side. A quiet minute of a load has no status.
-- One whose rows were left out on purpose cannot be served either.
-- Trino plans and runs a view anew wherever it is named, so this names the large one once.
-- noqa: disable=CV08
WITH covered AS (
    SELECT
        side,
        MAX(window_end) AS window_end,
        MAX_BY(is_stale, window_end) AS is_stale,
        MAX_BY(stored_rows, window_end) AS stored_rows,
        MAX_BY(digest, window_end) AS digest
    FROM covered_windows
    GROUP BY side
),

logged AS (
    SELECT
        covered.side,
        covered.window_end,
        covered.is_stale,
        covered.stored_rows,
        covered.digest,
        MAX_BY(window_log.digest, revision) AS logged_digest,
        MAX_BY(row_count, revision) AS logged_rows,
        MAX_BY(service_area, revision) AS logged_area
    FROM window_log
    RIGHT JOIN covered
        ON
            window_log.side = covered.side
            AND window_log.window_end = covered.window_end
            AND writer <> 'loss'
    GROUP BY 1, 2, 3, 4, 5
),

-- Where the rows only lack events, the store judges whether those are late ones, and how many.
judged AS (
    SELECT
        logged.*,
        COALESCE(
            logged_digest < digest AND logged_rows = stored_rows AND logged_area = service_area,
            FALSE
        ) AS only_lacks_events
    FROM logged
    CROSS JOIN schema_info
)

SELECT
    side,
    CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) AS minute,
    stored_rows AS row_count,
    IF(only_lacks_events, logged_digest, digest) AS digest,
    digest AS awaited_digest,
    (is_stale AND NOT only_lacks_events)
    OR (side, DATE_TRUNC('hour', window_end)) IN (
        SELECT
            side,
            hour_start
        FROM counts_only_hours
    ) AS is_stale
FROM judged;
