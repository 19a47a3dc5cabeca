-- Claims every window of the hours to recompute, with the digest of its events as they are now.
-- An event that arrives after this changes the digest, and so makes its windows stale again.
INSERT INTO window_log
WITH windows AS (
    SELECT
        window_end,
        digest,
        BOOL_OR(is_stale) OVER (PARTITION BY DATE_TRUNC('hour', window_end)) AS in_stale_hour
    FROM window_status
    WHERE
        side = '${side}'
        AND window_end >= TIMESTAMP '${from} UTC'
        AND window_end < TIMESTAMP '${to} UTC'
        AND NOT is_counts_only
)

SELECT
    '${side}' AS side,
    window_end,
    ${revision} AS revision,
    'batch' AS writer,
    digest,
    '${service_area}' AS service_area,
    NULL AS row_count,
    NULL AS filtered_count
FROM windows
WHERE in_stale_hour OR ${even_if_fresh};

SELECT DISTINCT DATE_TRUNC('hour', window_end) AS hour_start
FROM window_log
WHERE side = '${side}' AND writer = 'batch' AND revision = ${revision};
