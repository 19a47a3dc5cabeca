-- A tile's counts of one minute become one small value. A batch run copies each row into all 32 of
-- its windows, so the fewer rows the better.
CREATE TEMPORARY VIEW tile_minutes AS
SELECT
    side,
    product,
    tile,
    window_time AS minute_time,
    hexlake_pack(minute_time, cell, `count`) AS counts
FROM TUMBLE(TABLE tile_counts, DESCRIPTOR (minute_time), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, window_time, side, product, tile;
