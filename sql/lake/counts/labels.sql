-- Adds to each label every side's features of the last minute that had ended by its time, less the
-- delay. It computes them from the counts, so no feature row need be stored. A quiet cell gets
-- zeros and NULL means. What is not known for certain is NULL.
--
-- `hexlake render` writes it filled in, as training-counts.sql. That runs in Trino as it stands, in
-- a schema that has a table or view `labels` with these columns:
--   label          any key, which is passed on
--   label_time     TIMESTAMP WITH TIME ZONE
--   cell           BIGINT, at the schema's resolution
--   product        VARCHAR; 'any' for events that had none
--   delay_seconds  INTEGER, how long serving takes to show a minute
-- Within it, a minute is the number of its end since 1970.
-- noqa: disable=LT05
WITH timed_labels AS (
    SELECT
        label,
        IF(hexlake_in_area(cell, area) AND h3_get_resolution(cell) = resolution, cell) AS cell,
        product AS label_product,
        CAST(
            TO_UNIXTIME(DATE_TRUNC(
                'minute', DATE_ADD('second', -delay_seconds, label_time AT TIME ZONE 'UTC')
            )) / 60 AS BIGINT
        ) AS minute
    FROM labels
    CROSS JOIN area_text
    CROSS JOIN schema_info
),

sides AS (
    SELECT
        side,
        TO_UNIXTIME(MIN(IF(product <> 'any', minute_start))) / 60 AS named_since
    FROM
        UNNEST(ARRAY[
            '${sides.name}'
        ]) AS declared (side)
    LEFT JOIN event_minutes USING (side)
    GROUP BY side
),

-- A side that has had only `any` so far pairs with every product.
moments AS (
    SELECT
        label_product,
        minute,
        side,
        IF(named_since < minute, label_product, 'any') AS product
    FROM (
        SELECT DISTINCT
            label_product,
            minute
        FROM timed_labels
    ) AS label_minutes
    CROSS JOIN sides
),

-- The windows that a span makes known, or that it reaches into and so makes unknown.
spans AS (
    SELECT
        kind,
        side AS span_side,
        product AS span_product,
        CAST(TO_UNIXTIME(first_window) / 60 AS BIGINT)
        + IF(kind = 'covered', ${covered_minutes} - 1, 0) AS first_minute,
        CAST(TO_UNIXTIME(last_window) / 60 AS BIGINT)
        + IF(kind = 'covered', 0, ${longest_window} - 1) AS last_minute
    FROM minute_spans
    WHERE kind <> 'events_expired' OR ${as_served}
),

span_weeks AS (
    SELECT *
    FROM spans
    CROSS JOIN UNNEST(SEQUENCE(first_minute / 10080, last_minute / 10080)) AS weeks (week)
),

judged AS (
    SELECT
        label_product,
        minute,
        side,
        product,
        COALESCE(BOOL_AND(kind = 'covered'), FALSE) AS is_known,
        BOOL_OR(kind = 'counts_expired') AS lacks_counts,
        CONCAT(
            '',
            '',
            IF(side = '${unknown.side}' AND minute > ${unknown.after_minute} AND minute <= ${unknown.through_minute} AND ${unknown.has_product}, '${unknown.names},', '')
        ) AS unknown
    FROM moments
    LEFT JOIN span_weeks
        ON
            side = span_side
            AND minute / 10080 = week
            AND minute BETWEEN first_minute AND last_minute
            AND product = COALESCE(span_product, product)
    GROUP BY label_product, minute, side, product
),

-- For each side that is known: whose counts to take, and the columns that are unknown even so.
readings AS (
    SELECT
        label_product,
        minute,
        MAP_AGG(side, ARRAY[side || ' ' || product, unknown]) FILTER (WHERE is_known) AS reading,
        COALESCE(BOOL_OR(lacks_counts), FALSE) AS lacks_counts
    FROM judged
    GROUP BY label_product, minute
),

label_groups AS (
    SELECT
        hexlake_tile(cell) AS tile,
        minute / 60 AS hour,
        IF(cell IS NOT NULL, reading) AS reading,
        COALESCE(cell IS NOT NULL AND lacks_counts, FALSE) AS lacks_counts,
        ARRAY_AGG(ROW(label, cell, minute)) AS members
    FROM timed_labels
    LEFT JOIN readings USING (label_product, minute)
    GROUP BY 1, 2, 3, 4
),

-- Each hour of labels needs the minutes of its own, and those of one window before.
wanted_hours AS (
    SELECT
        hour - back AS hour,
        MIN(earliest) AS earliest,
        MAX(latest) AS latest,
        ARRAY_AGG(ROW(hour, earliest, latest)) AS readers,
        ARRAY_DISTINCT(FLATTEN(ARRAY_AGG(products))) || 'any' AS products
    FROM (
        SELECT
            minute / 60 AS hour,
            MIN(minute) - ${longest_window} + 1 AS earliest,
            MAX(minute) AS latest,
            ARRAY_DISTINCT(ARRAY_AGG(label_product)) AS products
        FROM (
            SELECT DISTINCT
                label_product,
                minute
            FROM timed_labels
        ) AS label_minutes
        GROUP BY 1
    ) AS label_hours
    CROSS JOIN UNNEST(SEQUENCE(0, hour - earliest / 60)) AS reach (back)
    GROUP BY 1
),

wanted_minutes AS (  -- noqa: ST03
    SELECT
        side,
        window_end,
        is_stale OR (${as_served} AND late_count > 0) AS is_stale
    FROM minute_status
    INNER JOIN wanted_hours
        ON
            CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) / 60 = hour
            AND TO_UNIXTIME(window_end) / 60 BETWEEN earliest AND latest
    WHERE
        side IN (
            '${sides.name}'
        )
),

tile_hours AS (
    SELECT
        tile,
        reader_hour AS hour,
        MULTIMAP_AGG(side || ' ' || product, near) AS packs
    FROM (
        ${current_counts}
    )
    INNER JOIN wanted_hours
        ON CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) / 60 = hour AND CONTAINS(products, product)
    CROSS JOIN area_text
    CROSS JOIN UNNEST(hexlake_tile_packs(packs, ${largest_ring}, area)) AS tiles (tile, near)
    CROSS JOIN UNNEST(readers) AS readers (reader_hour, reader_first, reader_last)
    WHERE TO_UNIXTIME(window_end) / 60 BETWEEN reader_first AND reader_last
    GROUP BY 1, 2
),

-- The values of one call are one cell of a row, so a call takes only so many labels.
batches AS (
    SELECT
        reading,
        lacks_counts,
        packs,
        SLICE(members, first, ${labels_per_call}) AS members
    FROM label_groups
    LEFT JOIN tile_hours USING (tile, hour)
    CROSS JOIN UNNEST(SEQUENCE(1, CARDINALITY(members), ${labels_per_call})) AS starts (first)
)

SELECT
    label,
    FROM_UNIXTIME(60 * minute, 'UTC') AS window_end,
    lacks_counts,
    ${sides.name}_values[${features.position}] AS ${sides.name}_${features.name}
FROM batches
CROSS JOIN UNNEST(
    members,
    hexlake_label_features('${column_names}', '${measure_decimals}', ELEMENT_AT(reading, '${sides.name}')[2], COALESCE(ELEMENT_AT(packs, ELEMENT_AT(reading, '${sides.name}')[1]), ARRAY[]), TRANSFORM(members, member -> member[2]), TRANSFORM(members, member -> member[3]))
) AS results (
    label,
    cell,
    minute,
    ${sides.name}_values
);
