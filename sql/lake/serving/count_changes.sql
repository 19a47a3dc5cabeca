-- The windows that a batch run wrote from a revision on. A streaming read does not see their rows.
SELECT COUNT(*) AS changes
FROM window_log
WHERE writer = 'batch' AND revision >= ${revision} AND window_end >= TIMESTAMP '${from} UTC';
