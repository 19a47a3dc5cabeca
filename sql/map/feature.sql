-- One feature for the live map, where it has something to show. A coarser hexagon has the mean of
-- its cells, as in values.sql.
WITH shown AS (
    SELECT
        side,
        window_end,
        h3_cell_to_parent(cell, ${map_resolution}) AS hexagon,
        ${feature} AS amount
    FROM ${table}
    WHERE
        window_end > TIMESTAMP '${from} UTC'
        AND window_end <= TIMESTAMP '${to} UTC'
        AND ${is_near}
        AND (${feature} <> 0 OR (${is_mean} AND ${feature} = 0))
        AND (
            FALSE
            OR (side = '${series.side}' AND product = '${series.product}')
        )
)

SELECT
    side,
    CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) AS minute,
    hexagon,
    IF(
        ${is_mean}, AVG(amount), SUM(amount) / h3_cell_to_children_size(hexagon, ${lake_resolution})
    ) AS amount
FROM shown
WHERE
    (${everywhere} OR (
        h3_cell_to_lat(hexagon) BETWEEN ${south} AND ${north}
        -- Eastwards from the western edge, which may cross the antimeridian.
        AND (h3_cell_to_lng(hexagon) - (${west}) + 360) % 360 <= ${width}
    ))
GROUP BY side, window_end, hexagon;
