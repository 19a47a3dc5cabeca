SELECT *
FROM loads
ORDER BY started_at, file_name;
