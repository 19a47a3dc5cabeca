-- Adds to each label every side's features of the last minute that had ended by its time, less the
-- delay. A quiet cell gets zeros and NULL means. What is not known for certain is NULL.
--
-- `hexlake render` writes it filled in, as training-join.sql. That runs in Trino as it stands, in a
-- schema that has a table or view `labels` with these columns:
--   label          any key, which is passed on
--   label_time     TIMESTAMP WITH TIME ZONE
--   cell           BIGINT, at the schema's resolution; NULL for a place outside the service area
--   product        VARCHAR; 'any' for events that had none
--   delay_seconds  INTEGER, how long serving takes to show a minute
WITH timed_labels AS (
    SELECT
        label,
        cell,
        product,
        DATE_TRUNC(
            'minute', DATE_ADD('second', -delay_seconds, label_time AT TIME ZONE 'UTC')
        ) AS window_end
    FROM labels
),

-- By side, the products whose rows have expired. A side that is stale or not covered has no entry.
known_minutes AS (
    SELECT
        window_end,
        MAP_AGG(side, COALESCE(expired_products, ARRAY[])) AS expired
    FROM coverage
    WHERE NOT is_stale
    GROUP BY window_end
),

sides AS (
    SELECT
        side,
        MIN(IF(product <> 'any', minute_start)) AS named_since
    FROM
        UNNEST(ARRAY[
            '${sides.name}'
        ]) AS declared (side)
    LEFT JOIN event_minutes USING (side)
    GROUP BY side
),

-- A row for each label and side. A side that has had only `any` so far pairs with every product.
paired AS (
    SELECT
        label,
        cell,
        product AS label_product,
        window_end,
        side,
        IF(named_since < window_end, product, 'any') AS product,
        IF(cell IS NOT NULL, ELEMENT_AT(expired, side)) AS expired,
        TO_UNIXTIME(window_end) / 60 AS minute
    FROM timed_labels
    LEFT JOIN known_minutes USING (window_end)
    CROSS JOIN sides
),

-- The product is NULL, and so finds no row, where the side is not known. Some columns are unknown
-- in some spans: those that the side lacks, and those that were declared too late.
-- noqa: disable=CV08,LT05
wanted AS (
    SELECT
        label,
        cell,
        label_product,
        window_end,
        side,
        IF(NOT CONTAINS(expired, product), product) AS product,
        side = '${unknown.side}' AND minute > ${unknown.after_minute} AND minute <= ${unknown.through_minute} AND ${unknown.has_product} AS in_span_${unknown.number}
    FROM paired
),

-- A right join, because Trino holds the right side in memory, and narrows the left by its keys.
found AS (
    SELECT
        wanted.label,
        wanted.cell,
        wanted.label_product,
        wanted.window_end,
        wanted.side,
        IF(wanted.product IS NOT NULL AND NOT (${features.in_spans}), COALESCE(${features.name}, ${features.quiet})) AS ${features.name}
    FROM features
    RIGHT JOIN wanted
        ON
            features.side = wanted.side
            AND features.window_end = wanted.window_end
            AND features.product = wanted.product
            AND features.cell = wanted.cell
)

SELECT
    label,
    window_end,
    MAX(IF(side = '${sides.name}', ${features.name})) AS ${sides.name}_${features.name}
FROM found
GROUP BY label, cell, label_product, window_end;
