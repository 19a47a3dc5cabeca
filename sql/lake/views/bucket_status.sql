-- Grain: length of bucket, side and bucket. A bucket has the windows that end after its start, up
-- to and with its end. Its revision changes whenever one of its minutes is written again.
CREATE OR REPLACE VIEW bucket_status AS
WITH logged AS (
    SELECT
        side,
        window_end,
        MAX(revision) AS revision,
        MAX_BY(row_count, revision) AS row_count,
        COUNT_IF(writer = 'stream') > 0 AS was_streamed
    FROM window_log
    WHERE
        side IN (
            '${sides.name}'
        )
    GROUP BY side, window_end
),

minutes AS (
    SELECT
        side,
        window_end,
        is_stale IS NOT NULL AS is_covered,
        -- A streamed minute lacks coverage only while its rows are not those that were logged.
        COALESCE(is_stale, was_streamed) AS is_stale,
        COALESCE(revision, 0) AS revision,
        COALESCE(row_count, 0) AS row_count
    FROM coverage
    FULL JOIN logged USING (side, window_end)
    WHERE
        (side, DATE_TRUNC('hour', window_end)) NOT IN (
            SELECT
                side,
                hour_start
            FROM counts_only_hours
        )
),

buckets AS (
    SELECT
        bucket_minutes,
        side,
        DATE_ADD('minute', (60 - MINUTE(window_end)) % bucket_minutes, window_end) AS window_end,
        IF(COUNT_IF(is_covered) = bucket_minutes, SUM(revision)) AS revision,
        BOOL_OR(is_stale) AS is_stale,
        SUM(row_count) AS minute_rows
    FROM minutes
    CROSS JOIN UNNEST(ARRAY[15, 60]) AS lengths (bucket_minutes)
    GROUP BY 1, 2, 3
),

built AS (
    SELECT
        bucket_minutes,
        side,
        window_end,
        MAX_BY(IF(is_done, revision, -1), logged_at) AS built_revision
    FROM rollup_log
    GROUP BY bucket_minutes, side, window_end
)

SELECT
    bucket_minutes,
    side,
    window_end,
    revision,
    COALESCE(minute_rows, 0) AS minute_rows,
    revision IS NOT NULL AS is_complete,
    COALESCE(revision = built_revision, FALSE) AS is_built,
    NOT COALESCE(is_stale, FALSE) AND revision IS DISTINCT FROM built_revision AS is_due
FROM buckets
FULL JOIN built USING (bucket_minutes, side, window_end);

COMMENT ON VIEW bucket_status IS
'Bookkeeping: which buckets of the rollups are complete, built, or due to be written.';
