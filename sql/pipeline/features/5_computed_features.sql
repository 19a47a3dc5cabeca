-- Space comes last: one stateless call gives every ring and window for every cell of a tile.
CREATE TEMPORARY VIEW computed_features AS
SELECT
    window_end,
    side,
    product,
    cells.cell,
    cells.features.*
FROM tile_windows,
    LATERAL TABLE(hexlake_features(
        tile, window_end, counts, '0,1,2,3,4,5,10,15,20', '1,2,4,8,16,32', '${service_area}'
    )) AS cells;
