-- An entry without a row count makes its window stale, until a batch run has written it.
INSERT INTO window_log
SELECT DISTINCT
    side,
    window_end,
    ${revision} AS revision,
    'batch' AS writer,
    0 AS digest,
    '${service_area}' AS service_area,
    CAST(NULL AS BIGINT) AS row_count,
    CAST(NULL AS BIGINT) AS filtered_count
FROM window_log
WHERE
    side = '${side}'
    AND writer <> 'loss'
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC';
