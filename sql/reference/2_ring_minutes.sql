-- The sum of the counts in each ring around a cell, per minute.
CREATE TEMPORARY VIEW ring_minutes AS
SELECT
    side,
    product,
    cell,
    window_start AS minute_start,
    window_time AS minute_time,
    SUM(IF(distance <= 0, `count`, 0)) AS ring0,
    SUM(IF(distance <= 1, `count`, 0)) AS ring1,
    SUM(IF(distance <= 2, `count`, 0)) AS ring2,
    SUM(IF(distance <= 3, `count`, 0)) AS ring3,
    SUM(IF(distance <= 4, `count`, 0)) AS ring4,
    SUM(IF(distance <= 5, `count`, 0)) AS ring5,
    SUM(IF(distance <= 10, `count`, 0)) AS ring10,
    SUM(IF(distance <= 15, `count`, 0)) AS ring15,
    SUM(IF(distance <= 20, `count`, 0)) AS ring20
FROM TUMBLE(TABLE spread_counts, DESCRIPTOR (minute_time), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, window_time, side, product, cell;
