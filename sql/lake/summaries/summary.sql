-- A part of other statements: what each file of a table holds, as `file_summaries` has it.
-- A file that has no summary yet is read, and has a row here for each of its minutes.
-- noqa: disable=CV08
WITH files AS (
    ${files}
),

marked AS (
    SELECT
        *,
        file_key NOT IN (
            SELECT file_key FROM file_summaries
            WHERE table_name = '${table}'
        ) AS is_unread
    FROM files
),

noted AS (
    SELECT
        file_key,
        IF(is_unread, file_path) AS unread_path,
        IF(is_unread, CAST(first_time AS TIMESTAMP(6) WITH TIME ZONE)) AS earliest,
        IF(is_unread, CAST(last_time AS TIMESTAMP(6) WITH TIME ZONE)) AS latest
    FROM marked
),

stored AS (
    SELECT
        "$path" || '' AS file_path,  -- Trino 476 fails when a join filters the bare column
        side,
        COALESCE(product, 'any') AS product,
        ${origin} AS origin,
        ${time_column} AS row_time,
        ${is_late} AS is_late,
        ${fingerprint} AS fingerprint,
        "${values.name}" AS ${values.name}_value
    FROM ${table}
    -- This hides the table's size. Trino would read a small one first, and so open all its files.
    CROSS JOIN UNNEST(ARRAY[0]) AS once (unused)
    WHERE ${is_data} AND ${is_chosen}
),

-- Trino skips the files whose times lie outside those on the right, but none for its path.
parts AS (
    SELECT
        file_key,
        side,
        product,
        origin,
        DATE_TRUNC('minute', row_time) AS minute_start,
        COUNT(row_time) AS row_count,
        COUNT_IF(is_late) AS late_count,
        SUM(fingerprint) AS digest,
        ARRAY[
            COUNT(${values.name}_value)
        ] AS value_counts
    FROM stored
    RIGHT JOIN noted ON file_path = unread_path AND row_time >= earliest AND row_time <= latest
    GROUP BY 1, 2, 3, 4, 5
),

-- Two commands may summarise a file at once, and list its minutes in different orders.
copies AS (
    SELECT
        file_key AS summary_key,
        minutes,
        ROW_NUMBER() OVER (PARTITION BY file_key) AS copy_number
    FROM file_summaries
    WHERE table_name = '${table}'
)

SELECT
    file_key,
    CASE
        WHEN minutes IS NOT NULL THEN minutes
        WHEN row_count = 0 THEN ARRAY[]
        ELSE ARRAY[
            CAST(
                (side, product, origin, minute_start, row_count, late_count, digest, value_counts)
                AS ROW(
                    side VARCHAR,
                    product VARCHAR,
                    origin VARCHAR,
                    minute_start TIMESTAMP(6) WITH TIME ZONE,
                    row_count BIGINT,
                    late_count BIGINT,
                    digest BIGINT,
                    value_counts ARRAY(BIGINT)
                )
            )
        ]
    END AS minutes
FROM copies
RIGHT JOIN parts ON summary_key = file_key AND copy_number = 1
