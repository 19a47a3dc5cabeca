-- Each count is sent to every cell within the largest ring of it.
CREATE TEMPORARY VIEW spread_counts AS
SELECT
    side,
    product,
    minute_time,
    `count`,
    ${measures.name}_count,
    ${measures.name}_sum,
    targets.cell,
    circles.number - 1 AS distance
FROM minute_counts
CROSS JOIN UNNEST(h3_grid_disk_distances(minute_counts.cell, ${largest_ring})) WITH ORDINALITY  -- noqa: PRS,LT05
    AS circles (cells, number)
CROSS JOIN UNNEST(circles.cells) AS targets (cell)
WHERE hexlake_in_area(targets.cell, '${service_area}');
