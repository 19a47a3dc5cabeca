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


{#
    One row for each product of a claimed bucket deletes all its old rows, and the new ones match
    nothing. A MERGE, unlike an INSERT, fails if another run has written the partition meanwhile.
#}
{% macro replace_buckets(target, model_sql, columns, minutes, batch) %}
    {% set names = columns | map(attribute='name') | list %}
    {% set complete_minutes %}
        {{ batch }} AND {{ bucket_end(minutes) }} IN (
            SELECT window_end FROM {{ claimed(minutes) }} AND {{ batch }} AND revision IS NOT NULL
        )
    {% endset %}
    {% set is_kept %}
        (side, product, DATE_TRUNC('hour', window_end - INTERVAL '1' MINUTE)) NOT IN (
            SELECT side, product, hour_start
            FROM {{ beside('expired_hours') }}
            WHERE table_name IN ('features', '{{ target.identifier }}')
        )
    {% endset %}

    MERGE INTO {{ target }}
    USING (
        SELECT NULL, NULL, {{ names | join(', ') }}
        FROM (
            {{ model_sql | replace(in_batch(), complete_minutes) }}
        )
        WHERE {{ is_kept }}
        UNION ALL
        SELECT window_end, product{{ ', NULL' * names | length }}
        FROM (SELECT DISTINCT window_end, side, product FROM {{ target }} WHERE {{ batch }})
        WHERE {{ is_kept }} AND window_end IN (
            SELECT window_end FROM {{ claimed(minutes) }} AND {{ batch }}
        )
    ) AS change (old_window_end, old_product, new_{{ names | join(', new_') }})
    ON {{ batch }} AND window_end = old_window_end AND product = old_product
    WHEN MATCHED THEN DELETE
    WHEN NOT MATCHED AND old_window_end IS NULL THEN INSERT ({{ names | join(', ') }})
        VALUES (new_{{ names | join(', new_') }})
{% endmacro %}


{% macro finish_buckets(minutes, batch) %}
    INSERT INTO {{ beside('rollup_log') }}
    SELECT bucket_minutes, side, window_end, revision, minute_rows, run_id, TRUE, CURRENT_TIMESTAMP
    FROM {{ claimed(minutes) }} AND {{ batch }}
{% endmacro %}
