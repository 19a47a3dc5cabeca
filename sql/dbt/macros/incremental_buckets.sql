{#
    Keeps a rollup equal to its model in every complete bucket, by replacing the buckets that
    `bucket_status` calls due. It differs from dbt's own incremental materialization in three ways:

    - One MERGE replaces a bucket whole, with the rows that have vanished from it.
    - A long history is built in batches, each in bounded memory.
    - The table is never dropped, because it outlives its minutes. A full refresh writes every
      complete bucket again, and like any run leaves the expired hours alone.
#}
{% materialization incremental_buckets, adapter='trino' %}
    {% set minutes = config.get('meta')['bucket_minutes'] %}
    {% set target = this.incorporate(type='table') %}
    {% set is_new = load_cached_relation(this) is none %}

    {{ run_hooks(pre_hooks) }}
    {% if is_new %}
        {# First, so that no empty table is ever taken for built. #}
        {% do run_query('DELETE FROM ' ~ beside('rollup_log') ~ ' WHERE bucket_minutes = ' ~ minutes) %}
    {% endif %}
    {% set columns = get_column_schema_from_query(sql) %}
    {% call statement('main') %}{{ create_rollup(target, columns) }}{% endcall %}
    {% do fit_columns(target, columns) %}

    {# With --empty or --sample, the model sees too few minutes. #}
    {% if not flags.EMPTY and not invocation_args_dict.get('sample') %}
        {% do run_query(claim_buckets(minutes)) %}
        {% for side, first, last in run_query(claimed_batches(minutes)).rows %}
            {% set batch = "side = '%s' AND window_end > TIMESTAMP '%s' AND window_end <= TIMESTAMP '%s'"
                | format(side, first, last) %}
            {% call statement('main') %}
                {{ replace_buckets(target, sql, columns, minutes, batch) }}
            {% endcall %}
            {% do run_query(finish_buckets(minutes, batch)) %}
        {% endfor %}
    {% endif %}
    {{ run_hooks(post_hooks) }}

    {{ return({'relations': [target]}) }}
{% endmaterialization %}


{% macro beside(name) -%}
    {{ this.replace_path(identifier=name) }}
{%- endmacro %}
