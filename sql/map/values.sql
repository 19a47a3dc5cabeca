-- The values of each hexagon as one string of floats, which is quicker to fetch than columns. NULL
-- becomes NaN. A coarser hexagon has the mean of its cells. One without a row counts as zero in
-- that, and a measure's mean is taken over the cells that have one.
WITH all_rows AS (
    SELECT
        side,
        product,
        window_end,
        cell,
        ${features.name}
    FROM features
    UNION ALL
    SELECT * FROM (
        ${computed_rows}
    )
),

shown AS (
    SELECT
        *,
        h3_cell_to_parent(cell, ${map_resolution}) AS hexagon
    FROM all_rows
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

summed AS (
    SELECT
        side,
        product,
        hexagon,
        window_end,
        ${features.aggregate}(${features.name}) AS ${features.name}
    FROM shown
    GROUP BY side, product, hexagon, window_end
)

SELECT
    side,
    product,
    hexagon,
    CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) AS minute,
    ARRAY_JOIN(ZIP_WITH(
        FLATTEN(ARRAY[
            ARRAY[${feature_groups.names}]
        ]),
        FLATTEN(ARRAY[
            ARRAY[${feature_groups.are_means}]
        ]),
        (value, is_mean) -> TO_HEX(
            TO_IEEE754_32(COALESCE(value / IF(is_mean, 1, cells), CAST(NAN() AS REAL)))
        )
    ), '') AS features
FROM summed
CROSS JOIN UNNEST(ARRAY[h3_cell_to_children_size(hexagon, ${lake_resolution})]) AS sizes (cells);
