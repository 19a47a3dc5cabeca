-- Grain: table. The cache's figures outlast a dropped table, so the advice asks which exist.
SELECT
    table_schema AS schema_name,
    table_name
FROM information_schema.tables;
