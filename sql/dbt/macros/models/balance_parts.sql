{# The column of `features` that the marts show. #}
{% macro balance_feature() %}
    {{ return(nearest_feature(feature_set(), var('balance_feature'))) }}
{% endmacro %}


{# By minute, whether each side is known. #}
{% macro known_sides() -%}
    SELECT
        window_end,
        BOOL_OR(side = 'demand') AS has_demand,
        BOOL_OR(side = 'supply') AS has_supply
    FROM {{ ref('known_minutes') }}
    GROUP BY window_end
{%- endmacro %}


{#
    Takes rows with the columns of `known_sides`, a product, a cell, and its demand and supply.
    Gives the columns of `cell_balance`.
#}
{% macro balance_columns(paired) -%}
{%- set declared = feature_set() -%}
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
FROM (
    SELECT
        window_end,
        product,
        cell,
        h3_cell_to_lat(cell) AS lat,
        h3_cell_to_lng(cell) AS lng,
        {%- for side in ['demand', 'supply'] %}
        {%- set unknown = is_unknown(declared, balance_feature(), "'%s'" % side, 'product', 'window_end') %}
        IF(has_{{ side }} AND NOT {{ unknown }}, {{ side }}) AS {{ side }}{{ ',' if not loop.last }}
        {%- endfor %}
    FROM {{ paired }}
) AS located
LEFT JOIN {{ source('lake', 'area_names') }} AS areas
    ON ST_INTERSECTS(ST_GEOMETRYFROMTEXT(areas.polygon), ST_POINT(located.lng, located.lat))
GROUP BY 1, 2, 3, 5, 6, 8, 9
{%- endmacro %}
