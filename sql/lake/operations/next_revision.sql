SELECT COALESCE(MAX(revision), 0) + 1 AS revision
FROM window_log;
