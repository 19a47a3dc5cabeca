-- Rings are counted, because they are smaller near a pentagon.
-- noqa: disable=AL08,LT05
CREATE TEMPORARY VIEW sized_windows AS
SELECT
    ring_windows.*,
    CAST(hexlake_ring_size(cell, ${rings.steps}) AS DOUBLE) AS size${rings.steps},
    CONCAT(',', ${unknown_columns}) AS unknown_names
FROM ring_windows;

-- A rate is the total divided by the cells of its ring and the minutes of its window. A measure's
-- total is in units of its last decimal.
CREATE TEMPORARY VIEW quotients AS
SELECT
    window_end,
    side,
    product,
    cell,
    unknown_names,
    ${rates.name}_total / (size${rates.ring} * ${rates.window}) AS ${rates.name},
    ${sums.name}_total / CAST(${sums.scale} AS DOUBLE) AS ${sums.name},
    ${means.name}_total / (CAST(${means.scale} AS DOUBLE) * NULLIF(${means.name}_values, 0)) AS ${means.name},
    ${counts.name}_total AS ${counts.name}
FROM sized_windows;

CREATE TEMPORARY VIEW computed_features AS
SELECT
    window_end,
    side,
    product,
    cell,
    CASE WHEN LOCATE(',${columns.name},', unknown_names) = 0 THEN CAST(${columns.name} AS FLOAT) END AS ${columns.name}
FROM quotients;
