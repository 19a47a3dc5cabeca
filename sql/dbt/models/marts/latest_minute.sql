-- Trino plans and runs a view anew wherever it is named, so this names each of its sources once.
WITH known AS (
    SELECT
        *,
        MAX(IF(has_demand, window_end)) OVER () AS newest_demand,
        MAX(IF(has_supply, window_end)) OVER () AS newest_supply
    FROM ({{ known_sides() }})
),

-- The limit tells Trino that this is small, so the scan of `features` waits for its minute.
latest AS (
    SELECT * FROM known
    WHERE window_end = COALESCE(LEAST(newest_demand, newest_supply), newest_demand, newest_supply)
    LIMIT 1  -- noqa: AM09
),

measured AS (
    SELECT
        latest.window_end,
        latest.has_demand,
        latest.has_supply,
        features.side,
        features.product,
        features.cell,
        features.{{ balance_feature() }} AS amount,
        MAP_KEYS(IF(
            features.side = 'demand',
            MAP_AGG(IF(features.side = 'supply', features.product), TRUE) OVER (),
            MAP_AGG(IF(features.side = 'demand', features.product), TRUE) OVER ()
        )) AS products_of_other_side
    FROM {{ source('lake', 'features') }} AS features
    INNER JOIN latest ON features.window_end = latest.window_end
    WHERE features.side IN ('demand', 'supply')
),

-- A side that has only the product `any` pairs with every product of the other.
paired AS (
    SELECT
        measured.window_end,
        measured.has_demand,
        measured.has_supply,
        partners.product,
        measured.cell,
        SUM(IF(measured.side = 'demand', measured.amount, 0)) AS demand,
        SUM(IF(measured.side = 'supply', measured.amount, 0)) AS supply
    FROM measured
    LEFT JOIN {{ ref('sides') }} AS sides ON measured.side = sides.side
    CROSS JOIN
        UNNEST(COALESCE(
            IF(sides.has_only_any, measured.products_of_other_side), ARRAY[measured.product]
        )) AS partners (product)
    GROUP BY 1, 2, 3, 4, 5
)

{{ balance_columns('paired') }}
