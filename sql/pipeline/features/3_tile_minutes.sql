-- A tile's counts of one minute become one small value. A batch run copies each row into each
-- of its windows, so the fewer rows the better.
-- noqa: disable=LT05
CREATE TEMPORARY VIEW tile_minutes AS
SELECT
    side,
    product,
    tile,
    window_time AS minute_time,
    hexlake_pack(minute_time, cell, `count`) AS counts,
    hexlake_pack_totals(minute_time, cell, ${measures.name}_count, ${measures.name}_sum) AS ${measures.name}_totals
FROM TUMBLE(TABLE tile_counts, DESCRIPTOR (minute_time), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, window_time, side, product, tile;
