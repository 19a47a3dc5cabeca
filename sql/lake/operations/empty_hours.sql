-- The period is made of whole hours, so this drops their files without reading them.
DELETE FROM features
WHERE
    side = '${side}'
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC';
