-- Each count goes to the few tiles within 20 steps, the largest ring, instead of to 1,261 cells.
CREATE TEMPORARY VIEW tile_counts AS
SELECT
    side,
    product,
    minute_time,
    tile,
    cell,
    `count`
FROM minute_counts,
    LATERAL TABLE(hexlake_tiles(cell, 20, '${service_area}')) AS tiles (tile);
