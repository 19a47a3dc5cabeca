-- The cells that have a row in a period and a box.
WITH cells AS (
    SELECT cell
    FROM features
    WHERE window_end > TIMESTAMP '${from} UTC' AND window_end <= TIMESTAMP '${to} UTC'
    UNION DISTINCT
    SELECT cell
    FROM (
        ${computed_rows}
    )
)

SELECT cell
FROM cells
WHERE
    (${everywhere} OR (
        h3_cell_to_lat(cell) BETWEEN ${south} AND ${north}
        -- Eastwards from the western edge, which may cross the antimeridian.
        AND (h3_cell_to_lng(cell) - (${west}) + 360) % 360 <= ${width}
    ));
