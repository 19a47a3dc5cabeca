{#
    The key is unique and never NULL. With `newest`, only the last three hours of that column are
    tested, because the keys of a long history do not fit into memory.
#}
{% test grain(model, key, newest=none) %}
    SELECT {{ key | join(', ') }}
    FROM {{ model }}
    {% if newest %}
        WHERE {{ newest }} > (SELECT MAX({{ newest }}) - INTERVAL '3' HOUR FROM {{ model }})
    {% endif %}
    GROUP BY {{ key | join(', ') }}
    HAVING COUNT(*) > 1 OR {{ key | join(' IS NULL OR ') }} IS NULL
{% endtest %}


{# Values that are unknown pass. #}
{% test means_within_maxima(model) %}
    SELECT * FROM {{ model }}
    WHERE
        FALSE
        {% for ring in feature_set().rings %}
            OR NOT ring{{ ring }}_mean BETWEEN 0 AND ring{{ ring }}_max
        {% endfor %}
{% endtest %}


{% test every_row(model, holds) %}
    SELECT * FROM {{ model }}
    WHERE NOT COALESCE({{ holds }}, FALSE)
{% endtest %}
