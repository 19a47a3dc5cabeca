{% set is_latest -%}
    window_end = (
        SELECT MIN(newest)
        FROM (
            SELECT MAX(window_end) AS newest
            FROM {{ ref('known_minutes') }}
            WHERE side IN ('demand', 'supply')
            GROUP BY side
        )
    )
{%- endset %}

{{ balance(is_latest) }}
