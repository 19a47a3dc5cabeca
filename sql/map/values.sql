-- The values of each hexagon as one string of floats, which is quicker to fetch than columns. NULL
-- becomes NaN. A coarser hexagon has the mean of its cells. One without a row counts as zero in
-- that, and a measure's mean is taken over the cells that have one.
-- noqa: disable=LT05
WITH shown AS (
    SELECT
        *,
        h3_cell_to_parent(cell, ${map_resolution}) AS hexagon
    FROM features
    WHERE
        window_end > TIMESTAMP '${from} UTC'
        AND window_end <= TIMESTAMP '${to} UTC'
        AND DATE_DIFF('minute', window_end, TIMESTAMP '${to} UTC') % ${step_minutes} = 0
        AND (${everywhere} OR (
            h3_cell_to_lat(cell) BETWEEN ${south} AND ${north}
            -- Eastwards from the western edge, which may cross the antimeridian.
            AND (h3_cell_to_lng(cell) - (${west}) + 360) % 360 <= ${width}
        ))
),

averaged AS (
    SELECT
        side,
        product,
        hexagon,
        window_end,
        SUM(${features.name}) / IF('${features.statistic}' = 'mean', COUNT(${features.name}), cells) AS ${features.name}
    FROM shown
    CROSS JOIN UNNEST(ARRAY[h3_cell_to_children_size(hexagon, ${lake_resolution})]) AS sizes (cells)
    GROUP BY side, product, hexagon, window_end, cells
)

SELECT
    side,
    product,
    hexagon,
    CAST(TO_UNIXTIME(window_end) AS BIGINT) AS seconds,
    ARRAY_JOIN(TRANSFORM(
        FLATTEN(ARRAY[
            ARRAY[${feature_groups.names}]
        ]),
        value -> TO_HEX(TO_IEEE754_32(COALESCE(value, CAST(NAN() AS REAL))))
    ), '') AS features
FROM averaged;
