-- Trino plans and runs a view anew wherever it is named, so this names each of its sources once.
WITH known AS (
    SELECT
        *,
        MAX(window_end) OVER () - INTERVAL '{{ var("recent_hours") }}' HOUR AS since
    FROM {{ ref('known_minutes') }}
    WHERE side IN ('demand', 'supply')
),

recent AS (
    SELECT * FROM known
    WHERE window_end > since
),

totals AS (
    SELECT
        window_end,
        side,
        product,
        SUM("count") AS total
    FROM {{ source('lake', 'counts') }}
    GROUP BY window_end, side, product
),

-- With the minutes on the right, the scan of the counts waits for them and skips older files.
-- noqa: disable=CV08
minutes AS (
    SELECT
        recent.window_end,
        recent.side,
        MAP_AGG(totals.product, totals.total) AS by_product
    FROM totals
    RIGHT JOIN recent ON totals.window_end = recent.window_end AND totals.side = recent.side
    GROUP BY recent.window_end, recent.side
),

paired AS (
    SELECT
        window_end,
        ANY_VALUE(IF(side = 'demand', COALESCE(by_product, MAP()))) AS demand,
        ANY_VALUE(IF(side = 'supply', COALESCE(by_product, MAP()))) AS supply
    FROM minutes
    GROUP BY window_end
),

gathered AS (
    SELECT
        ARRAY_AGG(ROW(window_end, demand, supply)) AS all_minutes,
        ARRAY_DISTINCT(FLATTEN(ARRAY_AGG(MAP_KEYS(demand)))) AS demand_products,
        ARRAY_DISTINCT(FLATTEN(ARRAY_AGG(MAP_KEYS(supply)))) AS supply_products
    FROM paired
)

-- A side that has only the product `any` pairs with every product of the other.
SELECT
    window_end,
    product,
    IF(
        demand IS NOT NULL,
        COALESCE(ELEMENT_AT(demand, IF(demand_products = ARRAY['any'], 'any', product)), 0)
    ) AS demand,
    IF(
        supply IS NOT NULL,
        COALESCE(ELEMENT_AT(supply, IF(supply_products = ARRAY['any'], 'any', product)), 0)
    ) AS supply
FROM gathered
CROSS JOIN UNNEST(all_minutes) AS each_minute (window_end, demand, supply)
CROSS JOIN UNNEST(CASE
    WHEN demand_products = ARRAY['any'] AND CARDINALITY(supply_products) > 0 THEN supply_products
    WHEN supply_products = ARRAY['any'] AND CARDINALITY(demand_products) > 0 THEN demand_products
    ELSE ARRAY_UNION(demand_products, supply_products)
END) AS each_product (product)
