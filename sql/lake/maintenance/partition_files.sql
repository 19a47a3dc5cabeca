-- Reads metadata only. Compaction leaves a large file alone, unless rows of it are deleted.
SELECT
    ${partition_time} AS partition_time,
    ${partition_side} AS side,
    COUNT_IF(content <> 0) AS delete_files,
    COUNT_IF(content = 0 AND file_size_in_bytes < ${tiny_bytes}) AS tiny_files,
    COUNT_IF(content = 0 AND file_size_in_bytes < ${small_bytes}) AS small_files,
    -- A batch run writes an hour as compaction would, in one such file for each of its tasks.
    BOOL_AND(file_path LIKE '%-by-cell.parquet') AS is_by_cell,
    COUNT(*) AS files,
    SUM(file_size_in_bytes) AS bytes
FROM "${table}$files"
GROUP BY 1, 2
ORDER BY 2, 1;
