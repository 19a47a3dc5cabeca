-- A part of other statements: the counts of the `wanted_minutes` that the statement defines, as
-- the events have them now. Stale ones are counted afresh, unless their events have expired.
WITH stale_minutes AS (  -- noqa: ST03
    SELECT
        side,
        window_end
    FROM wanted_minutes
    WHERE is_stale
)

SELECT
    stored.side,
    stored.product,
    stored.window_end,
    ARRAY[
        packs['*'],
        ELEMENT_AT(packs, '${measures.name}')
    ] AS packs
FROM packed_counts AS stored
INNER JOIN wanted_minutes AS wanted
    ON stored.side = wanted.side AND stored.window_end = wanted.window_end
LEFT JOIN expired_hours AS expired
    ON
        expired.table_name = 'events'
        AND stored.side = expired.side
        AND stored.product = expired.product
        AND DATE_TRUNC('hour', stored.window_end - INTERVAL '1' MINUTE) = expired.hour_start
WHERE stored.product IS NOT NULL AND (NOT wanted.is_stale OR expired.side IS NOT NULL)
UNION ALL
SELECT * FROM (
    ${recounted}
)
