{#
    What the schema records of its feature set. Models follow this, and never the settings.
    dbt also reads the models once without a connection, and then it is empty.
#}
{% macro feature_set() %}
    {% set found = {'rings': [], 'windows': [], 'sides': [], 'measures': [], 'unknown': []} %}
    {% if execute %}
        {% set table = api.Relation.create(target.database, target.schema, 'schema_info') %}
        {% set record = fromjson(run_query('SELECT feature_set FROM ' ~ table).rows[0][0]) %}
        {% do found.update(record.features, unknown=record.unknown) %}
    {% endif %}
    {{ return(found) }}
{% endmacro %}


{# The declared rate with the nearest ring and window. The name of any other column stays. #}
{% macro nearest_feature(declared, name) %}
    {% set parts = modules.re.fullmatch('ring([0-9]+)_([0-9]+)min', name) %}
    {% if not parts or not declared.rings %}
        {{ return(name) }}
    {% endif %}
    {% set ring = nearest(declared.rings, parts.group(1) | int) %}
    {% set window = nearest(declared.windows, parts.group(2) | int) %}
    {{ return('ring%d_%dmin' | format(ring, window)) }}
{% endmacro %}


{# Of two that are equally near, the smaller. #}
{% macro nearest(numbers, wanted) %}
    {% set pairs = [] %}
    {% for number in numbers %}
        {% do pairs.append(((number - wanted) | abs, number)) %}
    {% endfor %}
    {{ return((pairs | min)[1]) }}
{% endmacro %}


{#
    A condition: whether a column of `features` is unknown in any of the minutes up to a time, also
    for a cell without a row. The other arguments are SQL.
#}
{% macro is_unknown(declared, name, side, product, window_end, minutes=1) -%}
    (FALSE
    {%- for span in declared.unknown if name in span.names %}
        OR (
            {{ side }} = '{{ span.side }}'
            AND TO_UNIXTIME({{ window_end }}) / 60
            BETWEEN {{ span.after_minute + 1 }} AND {{ span.through_minute + minutes - 1 }}
            {%- if span.products %}
            AND {{ product }} IN (
                {%- for each in span.products %}'{{ each | replace("'", "''") }}'{{ ', ' if not loop.last }}
                {%- endfor -%}
            )
            {%- endif %}
        )
    {%- endfor -%}
    )
{%- endmacro %}
