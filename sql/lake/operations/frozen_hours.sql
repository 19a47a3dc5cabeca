-- The expired hours that reach into a period of windows.
SELECT
    hour_start,
    ARRAY_AGG(DISTINCT product) AS products,
    BOOL_OR(table_name = 'features') AS has_expired_minutes
FROM expired_hours
WHERE
    table_name IN ('events', 'features')
    AND side = '${side}'
    AND DATE_ADD('minute', 59 + ${longest_window}, hour_start) >= TIMESTAMP '${from} UTC'
    AND hour_start < TIMESTAMP '${to} UTC'
GROUP BY hour_start;
