-- An entry has a cell's count, and then each measure's count and scaled sum.
WITH wanted_minutes AS (  -- noqa: ST03
    SELECT * FROM minute_status
    WHERE window_end > TIMESTAMP '${from} UTC' AND window_end <= TIMESTAMP '${to} UTC'
),

unpacked AS (
    SELECT
        side,
        product,
        CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) AS minute,
        whole[1] AS cell,
        SLICE(whole, 2, CARDINALITY(whole)) AS entry
    FROM (
        ${current_counts}
    )
    CROSS JOIN UNNEST(hexlake_unpack(packs)) AS entries (whole)
)

SELECT *
FROM unpacked
WHERE
    (${everywhere} OR (
        h3_cell_to_lat(cell) BETWEEN ${south} AND ${north}
        -- Eastwards from the western edge, which may cross the antimeridian.
        AND (h3_cell_to_lng(cell) - (${west}) + 360) % 360 <= ${width}
    ))
-- A caller that gets this many uses none of them.
LIMIT ${most};  -- noqa: AM09
