-- The expired hours that reach into a period of windows.
SELECT
    hour_start,
    product,
    ARRAY_AGG(table_name) AS tables
FROM expired_hours
WHERE
    table_name IN ('events', 'counts', 'features')
    AND side = '${side}'
    AND DATE_ADD('minute', 59 + ${longest_window}, hour_start) >= TIMESTAMP '${from} UTC'
    AND hour_start < TIMESTAMP '${to} UTC'
GROUP BY hour_start, product;
