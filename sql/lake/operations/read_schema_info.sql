SELECT *
FROM schema_info;
