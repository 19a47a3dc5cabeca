WITH known AS (
    SELECT * FROM {{ ref('known_minutes') }}
    WHERE side IN ('demand', 'supply')
),

recent AS (
    SELECT MAX(window_end) - INTERVAL '{{ var("recent_hours") }}' HOUR AS since
    FROM known
),

totals AS (
    SELECT
        window_end,
        side,
        product,
        SUM("count") AS total
    FROM {{ source('lake', 'counts') }}
    WHERE side IN ('demand', 'supply') AND window_end > (SELECT since FROM recent)
    GROUP BY window_end, side, product
),

-- One row for each side's minute, so that the counts are read only once.
minutes AS (
    SELECT
        known.window_end,
        known.side,
        MAP_AGG(totals.product, totals.total) AS by_product
    FROM known
    LEFT JOIN totals ON known.window_end = totals.window_end AND known.side = totals.side
    WHERE known.window_end > (SELECT since FROM recent)
    GROUP BY known.window_end, known.side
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
