-- The rows of features/4_tile_windows.sql, for a batch run. There a HOP would copy each pack into
-- every window that holds it, and sort the copies. Here it is copied once for each hour.
--
-- Flink sorts by the keys in this order, so the sink gets the products of a tile together.
-- noqa: disable=PRS,LT02
CREATE TEMPORARY VIEW minutes_by_tile AS
SELECT
    tile,
    side,
    product,
    minute_time,
    counts,
    ${measures.name}_totals
FROM tile_minutes;

CREATE TEMPORARY VIEW tile_hours AS
SELECT
    tile,
    side,
    product,
    CAST(window_end AS TIMESTAMP_LTZ(3)) AS hour_end,
    hexlake_pack_union(counts) AS counts,
    hexlake_pack_union(${measures.name}_totals) AS ${measures.name}_totals
FROM HOP(  -- noqa: PRS,CP02
    TABLE minutes_by_tile, DESCRIPTOR (minute_time),
    INTERVAL '1' HOUR, INTERVAL '${hop_hours}' HOUR
)
GROUP BY window_start, window_end, tile, side, product;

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
