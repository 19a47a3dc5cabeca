-- Space comes last: one stateless call gives every ring and window for every cell of a tile.
-- The columns that are unknown for a side, product and window are NULL.
CREATE TEMPORARY VIEW computed_features AS
SELECT
    window_end,
    side,
    product,
    cells.cell,
    cells.features.*
FROM tile_windows,
    LATERAL TABLE(hexlake_columns(
        tile,
        window_end,
        '${column_names}',
        '${measure_decimals}',
        ${unknown_columns},
        '${service_area}',
        counts,
        ${measures.name}_totals
    )) AS cells;
