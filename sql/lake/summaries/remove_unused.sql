DELETE FROM file_summaries
WHERE
    table_name = '${table}'
    AND file_key NOT IN (
        SELECT file_key FROM (
            ${files}
        ) AS live
    );
