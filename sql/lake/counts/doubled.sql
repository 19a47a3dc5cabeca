-- The minutes that were counted twice: a stream committed their counts after a recount made them.
SELECT window_end
FROM packed_counts
WHERE
    side = '${side}'
    AND product IS NULL
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC'
GROUP BY window_end
HAVING COUNT(*) > 1;
