{# The statements of the materialization incremental_buckets, in the order that they run. #}

{% macro claim_buckets(minutes) %}
    INSERT INTO {{ beside('rollup_log') }}
    SELECT
        bucket_minutes, side, window_end, revision, minute_rows,
        '{{ invocation_id }}', FALSE, CURRENT_TIMESTAMP
    FROM {{ beside('bucket_status') }}
    WHERE bucket_minutes = {{ minutes }} AND (is_due {{ 'OR is_built' if flags.FULL_REFRESH }})
{% endmacro %}


{% macro claimed(minutes) -%}
    {{ beside('rollup_log') }}
    WHERE run_id = '{{ invocation_id }}' AND bucket_minutes = {{ minutes }} AND NOT is_done
{%- endmacro %}


{# No batch spans two months, which bounds the partitions that it writes at once. #}
{% macro claimed_batches(minutes) %}
    WITH counted AS (
        SELECT
            side,
            window_end,
            SUM(minute_rows) OVER (PARTITION BY side ORDER BY window_end) AS rows_so_far
        FROM {{ claimed(minutes) }}
    )

    SELECT
        side,
        CAST(MIN(window_end) - INTERVAL '{{ minutes }}' MINUTE AS VARCHAR),
        CAST(MAX(window_end) AS VARCHAR)
    FROM counted
    GROUP BY side, DATE_TRUNC('month', window_end), rows_so_far / {{ var('rollup_batch_rows') }}
    ORDER BY 2, 1
{% endmacro %}


{% macro replace_buckets(target, model_sql, columns, minutes, batch) %}
    {% set keys = rollup_keys() %}
    {% set values = columns | map(attribute='name') | reject('in', keys) | list %}
    {% set complete_minutes %}
        {{ batch }} AND {{ bucket_end(minutes) }} IN (
            SELECT window_end FROM {{ claimed(minutes) }} AND {{ batch }} AND revision IS NOT NULL
        )
    {% endset %}

    MERGE INTO {{ target }} AS stored
    USING (
        WITH fresh AS (
            SELECT *, TRUE AS is_fresh FROM (
                {{ model_sql | replace(in_batch(), complete_minutes) }}
            )
        ),

        previous AS (
            SELECT {{ keys | join(', ') }}
            FROM {{ target }}
            WHERE {{ batch }} AND window_end IN (
                SELECT window_end FROM {{ claimed(minutes) }} AND {{ batch }}
            )
        )

        SELECT
            window_end AS new_window_end, side AS new_side, product AS new_product, cell AS new_cell,
            is_fresh, {{ values | join(', ') }}
        FROM fresh
        FULL JOIN previous USING ({{ keys | join(', ') }})
        WHERE (side, product, DATE_TRUNC('hour', window_end - INTERVAL '1' MINUTE)) NOT IN (
            SELECT side, product, hour_start
            FROM {{ beside('expired_hours') }}
            WHERE table_name IN ('features', '{{ target.identifier }}')
        )
    ) AS wanted
    ON {{ batch }} {% for key in keys %} AND {{ key }} = new_{{ key }} {% endfor %}
    WHEN MATCHED AND is_fresh IS NULL THEN DELETE
    WHEN MATCHED THEN UPDATE SET
        {% for name in values %}{{ name }} = wanted.{{ name }}{{ ', ' if not loop.last }}{% endfor %}
    WHEN NOT MATCHED THEN INSERT ({{ (keys + values) | join(', ') }})
        VALUES (new_{{ keys | join(', new_') }}, wanted.{{ values | join(', wanted.') }})
{% endmacro %}


{% macro finish_buckets(minutes, batch) %}
    INSERT INTO {{ beside('rollup_log') }}
    SELECT bucket_minutes, side, window_end, revision, minute_rows, run_id, TRUE, CURRENT_TIMESTAMP
    FROM {{ claimed(minutes) }} AND {{ batch }}
{% endmacro %}
