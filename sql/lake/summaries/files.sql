-- A part of other statements: the data files of a table. Reads metadata only.
-- Any deletion in a file's partition changes its key, so a summary never outlives its rows.
WITH files AS (
    SELECT
        content,
        file_path,
        record_count,
        JSON_EXTRACT(readable_metrics, '$.${time_column}') AS times,
        BITWISE_XOR_AGG(IF(content <> 0, FROM_BIG_ENDIAN_64(XXHASH64(TO_UTF8(file_path)))))
            OVER (PARTITION BY "partition") AS deletions
    FROM "${table}$files"
)

SELECT
    file_path,
    record_count,
    deletions IS NOT NULL AS has_deletions,
    FROM_BIG_ENDIAN_64(XXHASH64(TO_UTF8(
        CONCAT_WS(
            ' ',
            file_path,
            CAST(deletions AS VARCHAR),
            '${values.name}'
        )
    ))) AS file_key,
    COALESCE(
        FROM_ISO8601_TIMESTAMP(JSON_EXTRACT_SCALAR(times, '$.lower_bound')) - INTERVAL '1' SECOND,
        TIMESTAMP '0001-01-01 00:00:00 UTC'
    ) AS first_time,
    COALESCE(
        FROM_ISO8601_TIMESTAMP(JSON_EXTRACT_SCALAR(times, '$.upper_bound')) + INTERVAL '1' SECOND,
        TIMESTAMP '9999-12-31 00:00:00 UTC'
    ) AS last_time
FROM files
WHERE content = 0
