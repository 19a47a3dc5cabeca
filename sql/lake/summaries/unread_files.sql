-- The files without a summary, and how many rows a query reads because of them.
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

bounded AS (
    SELECT
        *,
        last_time >= MIN(IF(is_unread, first_time)) OVER ()
        AND first_time <= MAX(IF(is_unread, last_time)) OVER () AS is_opened
    FROM marked
),

totalled AS (
    SELECT
        *,
        SUM(IF(is_opened, record_count)) OVER () AS rows_read,
        COUNT_IF(is_opened) OVER () AS files_opened
    FROM bounded
)

SELECT
    file_path,
    file_key,
    has_deletions
FROM totalled
WHERE is_unread AND (rows_read > ${most_rows} OR files_opened > ${most_files})
ORDER BY first_time;
