-- The keys were listed before the files are read, so no summary is older than its key.
INSERT INTO file_summaries
SELECT
    '${table}' AS table_name,
    file_key,
    FLATTEN(ARRAY_AGG(minutes)) AS minutes
FROM (
    ${summary}
)
WHERE CONTAINS(CAST(JSON_PARSE('${keys}') AS ARRAY(BIGINT)), file_key)
GROUP BY file_key;
