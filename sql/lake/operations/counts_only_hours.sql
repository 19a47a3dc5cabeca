SELECT hour_start
FROM counts_only_hours
WHERE
    side = '${side}'
    AND hour_start >= TIMESTAMP '${from} UTC'
    AND hour_start < TIMESTAMP '${to} UTC';
