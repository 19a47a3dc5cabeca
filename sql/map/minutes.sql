-- Products without stored rows are computed from the counts, unless those have expired too.
WITH without_counts AS (
    SELECT
        side,
        DATE_ADD('hour', later, hour_start) AS hour_start,
        ARRAY_AGG(product) AS products
    FROM expired_hours
    CROSS JOIN UNNEST(SEQUENCE(0, ${reach_hours})) AS reach (later)
    WHERE table_name = 'counts'
    GROUP BY 1, 2
),

minutes AS (
    SELECT
        coverage.side,
        window_end,
        is_stale,
        products IS NOT NULL AS lacks_counts,
        COALESCE(expired_products, ARRAY[]) AS without_rows,
        IF(
            ${has_own_features},
            ARRAY[],
            ARRAY_EXCEPT(COALESCE(expired_products, ARRAY[]), COALESCE(products, ARRAY[]))
        ) AS computed_products
    FROM coverage
    LEFT JOIN without_counts
        ON coverage.side = without_counts.side AND DATE_TRUNC('hour', window_end) = hour_start
    WHERE window_end > TIMESTAMP '${from} UTC' AND window_end <= TIMESTAMP '${to} UTC'
)

SELECT
    side,
    window_end,
    is_stale,
    lacks_counts,
    computed_products,
    ARRAY_EXCEPT(without_rows, computed_products) AS expired_products
FROM minutes
ORDER BY window_end;
