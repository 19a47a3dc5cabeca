DELETE FROM counts_only_marks
WHERE
    side = '${side}'
    AND hour_start >= TIMESTAMP '${from} UTC'
    AND hour_start < TIMESTAMP '${to} UTC';
