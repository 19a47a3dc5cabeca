SELECT
    product,
    SUM(row_count) AS row_count
FROM (
    ${summary}
)
CROSS JOIN UNNEST(minutes)
GROUP BY product;
