{#
    Demand beside supply, for the minutes that meet a condition. A macro, so that the condition
    reaches the scan of `features`.
#}
{% macro balance(condition) -%}
WITH measured AS (
    SELECT
        window_end,
        side,
        product,
        cell,
        {{ balance_feature() }} AS amount
    FROM {{ source('lake', 'features') }}
    WHERE side IN ('demand', 'supply') AND {{ condition }}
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

summed AS (
    SELECT
        measured.window_end,
        COALESCE(partners.product, measured.product) AS product,
        measured.cell,
        SUM(IF(measured.side = 'demand', measured.amount, 0)) AS demand,
        SUM(IF(measured.side = 'supply', measured.amount, 0)) AS supply
    FROM measured
    LEFT JOIN partners
        ON measured.window_end = partners.window_end AND measured.side = partners.side
    GROUP BY 1, 2, 3
),

paired AS (
    SELECT
        summed.*,
        known.has_demand,
        known.has_supply
    FROM summed
    INNER JOIN ({{ known_sides() }}) AS known ON summed.window_end = known.window_end
)

{{ balance_columns('paired') }}
{%- endmacro %}
