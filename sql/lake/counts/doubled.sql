-- A minute that was counted twice: a stream has committed its counts after a recount had made them.
SELECT window_end
FROM packed_counts
WHERE
    side = '${side}'
    AND product IS NULL
    AND window_end >= TIMESTAMP '${from} UTC'
    AND window_end < TIMESTAMP '${to} UTC'
GROUP BY window_end
HAVING COUNT(*) > 1
LIMIT 1;
