-- Each count goes to the few tiles that its largest ring touches, instead of to all its cells.
CREATE TEMPORARY VIEW tile_counts AS
SELECT
    side,
    product,
    minute_time,
    tile,
    cell,
    `count`,
    ${measures.name}_count,
    ${measures.name}_sum
FROM minute_counts,
    LATERAL TABLE(hexlake_tiles(cell, ${largest_ring}, '${service_area}')) AS tiles (tile);
