-- A part of other statements: counts the events of the `stale_minutes` that the statement defines.
-- It follows the rules of sql/pipeline/features/1_minute_counts.sql. A product is left out of the
-- hours in which its events or its counts have expired.
WITH chosen_events AS (
    SELECT
        events.side,
        product,
        window_end,
        actor_id,
        cell,
        -- A double holds today's times to within a fraction of a microsecond.
        CAST(TO_UNIXTIME(event_time) * 1e6 AS BIGINT) AS micros,
        CAST("${measures.name}" * ${measures.scale} AS BIGINT) AS ${measures.name}_units
    FROM events
    -- This hides the table's size. Trino would read a small one first, and so open all its files.
    CROSS JOIN UNNEST(ARRAY[0]) AS once (unused)
    -- Trino skips the files that lie outside these bounds.
    INNER JOIN stale_minutes
        ON
            events.side = stale_minutes.side
            AND DATE_TRUNC('minute', event_time) + INTERVAL '1' MINUTE = window_end
            AND event_time >= window_end - INTERVAL '1' MINUTE
            AND event_time < window_end
    CROSS JOIN area_text
    WHERE hexlake_in_area(cell, area) AND NOT (is_late AND ${as_served})
),

-- Arrays compare member by member, so the greatest is the event that counts for an actor.
entries AS (
    SELECT
        side,
        product,
        window_end,
        IF(
            actor_id IS NULL,
            ARRAY[
                MAX(cell),
                COUNT(*),
                COUNT(${measures.name}_units), SUM(${measures.name}_units)
            ],
            SLICE(MAX(ARRAY[
                micros,
                cell,
                1,
                IF(${measures.name}_units IS NULL, 0, 1), COALESCE(${measures.name}_units, 0)
            ]), 2, 9999)
        ) AS entry
    FROM chosen_events
    GROUP BY side, product, window_end, actor_id, IF(actor_id IS NULL, cell)
),

minutes AS (
    SELECT
        side,
        product,
        window_end,
        hexlake_pack(CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) - 1, ARRAY_AGG(entry)) AS packs
    FROM entries
    GROUP BY side, product, window_end
)

SELECT minutes.*
FROM minutes
LEFT JOIN expired_hours AS expired
    ON
        expired.table_name IN ('events', 'counts')
        AND minutes.side = expired.side
        AND minutes.product = expired.product
        AND DATE_TRUNC('hour', window_end - INTERVAL '1' MINUTE) = expired.hour_start
WHERE expired.side IS NULL
