{#
    Demand beside supply, for the minutes that meet a condition. A macro, so that the condition
    reaches the scan of `features`.
#}
{% macro balance(condition) -%}
{%- set declared = feature_set() -%}
{%- set feature = nearest_feature(declared, var('balance_feature')) -%}
WITH measured AS (
    SELECT
        window_end,
        side,
        product,
        cell,
        {{ feature }} AS amount
    FROM {{ source('lake', 'features') }}
    WHERE side IN ('demand', 'supply') AND {{ condition }}
),

known AS (
    SELECT
        window_end,
        BOOL_OR(side = 'demand') AS has_demand,
        BOOL_OR(side = 'supply') AS has_supply
    FROM {{ ref('known_minutes') }}
    GROUP BY window_end
),

products AS (
    SELECT DISTINCT
        window_end,
        side,
        product
    FROM measured
),

-- A side that has only the product `any` pairs with every product of the other.
partners AS (
    SELECT
        products.window_end,
        sides.side,
        products.product
    FROM products
    INNER JOIN {{ ref('sides') }} AS sides ON products.side <> sides.side AND sides.has_only_any
    WHERE sides.side IN ('demand', 'supply')
),

paired AS (
    SELECT
        measured.window_end,
        COALESCE(partners.product, measured.product) AS product,
        measured.cell,
        SUM(IF(measured.side = 'demand', measured.amount, 0)) AS demand,
        SUM(IF(measured.side = 'supply', measured.amount, 0)) AS supply
    FROM measured
    LEFT JOIN partners ON measured.window_end = partners.window_end AND measured.side = partners.side
    GROUP BY 1, 2, 3
),

located AS (
    SELECT
        paired.window_end,
        paired.product,
        paired.cell,
        h3_cell_to_lat(paired.cell) AS lat,
        h3_cell_to_lng(paired.cell) AS lng,
        {%- for side in ['demand', 'supply'] %}
        {%- set unknown = is_unknown(declared, feature, "'%s'" % side, 'paired.product', 'paired.window_end') %}
        IF(known.has_{{ side }} AND NOT {{ unknown }}, paired.{{ side }}) AS {{ side }}{{ ',' if not loop.last }}
        {%- endfor %}
    FROM paired
    INNER JOIN known ON paired.window_end = known.window_end
)

SELECT
    located.window_end,
    located.product,
    located.cell,
    h3_h3_to_string(located.cell) AS hex_id,
    located.lat,
    located.lng,
    MIN_BY(areas.name, areas.position) AS area_name,
    located.demand,
    located.supply,
    located.demand / NULLIF(located.supply, 0) AS ratio
FROM located
LEFT JOIN {{ source('lake', 'area_names') }} AS areas
    ON ST_INTERSECTS(ST_GEOMETRYFROMTEXT(areas.polygon), ST_POINT(located.lng, located.lat))
GROUP BY 1, 2, 3, 5, 6, 8, 9
{%- endmacro %}
