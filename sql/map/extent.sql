-- Of the rows that are computed, only some minutes are counted, and stand for the others.
WITH weighted AS (
    SELECT
        cell,
        1 AS weight
    FROM features
    WHERE window_end > TIMESTAMP '${from} UTC' AND window_end <= TIMESTAMP '${to} UTC'
    UNION ALL
    SELECT
        cell,
        ${step_minutes} AS weight
    FROM (
        ${computed_rows}
    )
),

cells AS (
    SELECT
        cell,
        SUM(weight) AS row_count
    FROM weighted
    GROUP BY cell
)

SELECT
    COUNT(*) AS cells,
    COALESCE(SUM(row_count), 0) AS row_count
FROM cells
WHERE
    (${everywhere} OR (
        h3_cell_to_lat(cell) BETWEEN ${south} AND ${north}
        -- Eastwards from the western edge, which may cross the antimeridian.
        AND (h3_cell_to_lng(cell) - (${west}) + 360) % 360 <= ${width}
    ));
