-- The products of each side, also those whose events have expired.
SELECT
    side,
    product,
    SUM(event_count) AS events
FROM event_minutes
GROUP BY side, product
ORDER BY side, product;
