-- Each count is sent to every cell within 20 steps of it.
CREATE TEMPORARY VIEW spread_counts AS
SELECT
    side,
    product,
    minute_time,
    `count`,
    targets.cell,
    circles.number - 1 AS distance
FROM minute_counts
CROSS JOIN UNNEST(h3_grid_disk_distances(minute_counts.cell, 20)) WITH ORDINALITY  -- noqa: PRS
    AS circles (cells, number)
CROSS JOIN UNNEST(circles.cells) AS targets (cell)
WHERE hexlake_in_area(targets.cell, '${service_area}');
