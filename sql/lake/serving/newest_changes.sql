-- By side, the newest window that a batch run wrote from a revision on. A streaming read does not
-- see its rows.
SELECT
    side,
    CAST(TO_UNIXTIME(MAX(window_end)) / 60 AS BIGINT) AS newest_minute
FROM window_log
WHERE writer = 'batch' AND revision >= ${revision} AND window_end >= TIMESTAMP '${from} UTC'
GROUP BY side;
