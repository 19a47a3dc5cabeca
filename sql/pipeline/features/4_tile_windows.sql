-- The longest window holds the shorter ones, so one HOP serves them all. A stream keeps it
-- as one-minute slices, and so stores each count once per tile.
CREATE TEMPORARY VIEW tile_windows AS
SELECT
    side,
    product,
    tile,
    CAST(window_end AS TIMESTAMP_LTZ(3)) AS window_end,
    window_time AS minute_time,
    hexlake_pack_union(counts) AS counts,
    hexlake_pack_union(${measures.name}_totals) AS ${measures.name}_totals
FROM HOP(  -- noqa: PRS,CP02
    TABLE tile_minutes, DESCRIPTOR (minute_time),
    INTERVAL '1' MINUTE, INTERVAL '${longest_interval}' HOUR TO MINUTE
)
GROUP BY window_start, window_end, window_time, side, product, tile;
