-- The rows of features/4_tile_windows.sql, for a batch run. There a HOP would copy each pack into
-- every window that holds it, and sort the copies. Here it is copied once for each hour.
CREATE TEMPORARY VIEW tile_hours AS
SELECT
    side,
    product,
    tile,
    CAST(window_end AS TIMESTAMP_LTZ(3)) AS hour_end,
    hexlake_pack_union(counts) AS counts,
    hexlake_pack_union(${measures.name}_totals) AS ${measures.name}_totals
FROM HOP(  -- noqa: PRS,CP02
    TABLE tile_minutes, DESCRIPTOR (minute_time),
    INTERVAL '1' HOUR, INTERVAL '${hop_hours}' HOUR
)
GROUP BY window_start, window_end, side, product, tile;

CREATE TEMPORARY VIEW tile_windows AS
SELECT
    side,
    product,
    tile,
    windows.window_end,
    windows.counts,
    windows.totals[${measures.position}] AS ${measures.name}_totals
FROM tile_hours,
    LATERAL TABLE(hexlake_windows(
        hour_end,
        60,
        ${longest_window},
        tile_hours.counts,
        ${measures.name}_totals
    )) AS windows;
