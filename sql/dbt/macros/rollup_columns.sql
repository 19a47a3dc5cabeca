{# A rollup's table has the columns of its model, which follow from the feature set. #}

{% macro rollup_keys() %}
    {{ return(['window_end', 'side', 'product', 'cell']) }}
{% endmacro %}


{% macro create_rollup(target, columns) %}
    CREATE TABLE IF NOT EXISTS {{ target }} (
        {%- for column in columns %}
        {{ column_definition(column) }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
    COMMENT '{{ model.description | trim | replace("'", "''") }}'
    WITH (
        format_version = 2,
        partitioning = ARRAY['{{ config.get('meta')['partition_unit'] }}(window_end)', 'side'],
        sorted_by = ARRAY['cell', 'product', 'window_end'],
        extra_properties = MAP(ARRAY['write.metadata.delete-after-commit.enabled'], ARRAY['true'])
    )
{% endmacro %}


{#
    A new column is NULL in the buckets whose minutes have expired. Only the columns of a ring or
    measure that is no longer declared are dropped, so that an edit of the model deletes nothing.
#}
{% macro fit_columns(target, columns) %}
    {% set stored = adapter.get_columns_in_relation(target) | map(attribute='name') | list %}
    {% for column in columns if column.name not in stored %}
        {% do run_query('ALTER TABLE ' ~ target ~ ' ADD COLUMN ' ~ column_definition(column)) %}
    {% endfor %}
    {% set wanted = columns | map(attribute='name') | list %}
    {% for name in stored if name not in wanted and value_meaning(name) %}
        {% if name not in rollup_values(feature_set()).split(', ') %}
            {% do run_query('ALTER TABLE ' ~ target ~ ' DROP COLUMN ' ~ name) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{% macro column_definition(column) -%}
    {%- set described = model.columns.get(column.name, {}) -%}
    {%- set meaning = described.get('description') or value_meaning(column.name) -%}
    {{ column.name }} {{ described.get('data_type') or column.data_type }}
    {{- ' NOT NULL' if column.name in rollup_keys() }} COMMENT '{{ meaning | trim | replace("'", "''") }}'
{%- endmacro %}


{# Empty for a name that no feature set makes. #}
{% macro value_meaning(name) %}
    {% set meanings = {
        'ring([0-9]+)_mean': 'Mean of ring\\1_1min',
        'ring([0-9]+)_max': 'Maximum of ring\\1_1min',
        '(.+)_sum_ring([0-9]+)': 'Total of \\1 in ring \\2',
        '(.+)_count_ring([0-9]+)': 'Counted events that have \\1, in ring \\2',
        '(.+)_mean_ring([0-9]+)': 'Mean of \\1 over the events in ring \\2',
    } %}
    {% for pattern, meaning in meanings.items() if modules.re.fullmatch(pattern, name) %}
        {{ return(modules.re.sub(pattern, meaning, name)) }}
    {% endfor %}
    {{ return('') }}
{% endmacro %}
