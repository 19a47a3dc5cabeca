{# The end of the bucket that a window lies in. A window that ends with a bucket belongs to it. #}
{% macro bucket_end(minutes) -%}
    DATE_ADD('minute', (60 - MINUTE(window_end)) % {{ minutes }}, window_end)
{%- endmacro %}

{# Stands for all minutes. The materialization narrows it to those of one batch. #}
{% macro in_batch() -%}
    TRUE /* in batch */
{%- endmacro %}

{#
    The minutes that count an event. The largest ring mostly decides that, so it comes first, but
    one that was added later is NULL in some rows.
#}
{% macro counts_an_event(declared) -%}
    (FALSE{% for ring in declared.rings | reverse %} OR ring{{ ring }}_1min > 0{% endfor %})
{%- endmacro %}

{#
    A rate's sum is divided by the bucket's length, because a minute without a row is zero.
    A measure's mean is its sum over its count, so that each event weighs the same.
#}
{% macro roll_up(features, minutes) -%}
{%- set declared = feature_set() -%}
WITH minutes AS (
    SELECT
        *,
        {{ bucket_end(minutes) }} AS bucket_end
    FROM {{ features }}
    WHERE {{ counts_an_event(declared) }} AND {{ in_batch() }}
)

SELECT
    bucket_end AS window_end,
    side,
    product,
    cell
    {%- for ring in declared.rings %}
    {%- set rate = 'ring%d_1min' | format(ring) %}
    {%- set known = 'NOT ' ~ is_unknown(declared, rate, 'side', 'product', 'bucket_end', minutes) %},
    IF({{ known }}, CAST(SUM(CAST({{ rate }} AS DOUBLE)) / {{ minutes }} AS REAL)) AS ring{{ ring }}_mean,
    IF({{ known }}, MAX({{ rate }})) AS ring{{ ring }}_max
    {%- endfor %}
    {%- for measure in declared.measures %}
    {%- for ring in declared.rings %}
    {%- set sums = '%s_sum_ring%d_1min' | format(measure.name, ring) %}
    {%- set total = 'SUM(CAST(%s AS DOUBLE))' | format(sums) %}
    {%- set count = 'SUM(CAST(%s_count_ring%d_1min AS BIGINT))' | format(measure.name, ring) %}
    {%- set known = 'NOT ' ~ is_unknown(declared, sums, 'side', 'product', 'bucket_end', minutes) %},
    IF({{ known }}, CAST({{ total }} AS REAL)) AS {{ measure.name }}_sum_ring{{ ring }},
    IF({{ known }}, {{ count }}) AS {{ measure.name }}_count_ring{{ ring }},
    IF({{ known }}, CAST({{ total }} / NULLIF({{ count }}, 0) AS REAL)) AS {{ measure.name }}_mean_ring{{ ring }}
    {%- endfor %}
    {%- endfor %}
FROM minutes
GROUP BY bucket_end, side, product, cell
{%- endmacro %}

{# The names of a rollup's values, each after a comma. #}
{% macro rollup_values(declared) -%}
    {%- for ring in declared.rings %}, ring{{ ring }}_mean, ring{{ ring }}_max{% endfor %}
    {%- for measure in declared.measures %}
        {%- for ring in declared.rings %}
            {%- for part in ['sum', 'count', 'mean'] %}, {{ measure.name }}_{{ part }}_ring{{ ring }}{% endfor %}
        {%- endfor %}
    {%- endfor %}
{%- endmacro %}

{# The same values of one row of `features`, as those of a bucket of one minute. #}
{% macro minute_values(declared) -%}
    {%- for ring in declared.rings %},
        ring{{ ring }}_1min AS ring{{ ring }}_mean,
        ring{{ ring }}_1min AS ring{{ ring }}_max
    {%- endfor %}
    {%- for measure in declared.measures %}
        {%- for ring in declared.rings %}
            {%- set total = '%s_sum_ring%d' | format(measure.name, ring) %}
            {%- set count = '%s_count_ring%d' | format(measure.name, ring) %},
        {{ total }}_1min AS {{ total }},
        CAST({{ count }}_1min AS BIGINT) AS {{ count }},
        {{ total }}_1min / NULLIF({{ count }}_1min, 0) AS {{ measure.name }}_mean_ring{{ ring }}
        {%- endfor %}
    {%- endfor %}
{%- endmacro %}
