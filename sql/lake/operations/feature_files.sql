-- Reads metadata only.
SELECT
    file_path,
    record_count,
    FROM_UNIXTIME(3600 * CAST("partition".window_end_hour AS BIGINT), 'UTC') AS hour_start
FROM "features$files"
WHERE "partition".side = '${side}' AND content = 0;
