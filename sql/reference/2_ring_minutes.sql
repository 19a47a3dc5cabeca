-- The sums of the counts and of each measure in each ring around a cell, per minute.
-- noqa: disable=LT05
CREATE TEMPORARY VIEW ring_minutes AS
SELECT
    side,
    product,
    cell,
    window_start AS minute_start,
    window_time AS minute_time,
    SUM(IF(distance <= ${rings.steps}, `count`, 0)) AS ring${rings.steps},
    SUM(IF(distance <= ${rings.steps}, ${measures.name}_count, 0)) AS ${measures.name}_count${rings.steps},
    SUM(IF(distance <= ${rings.steps}, ${measures.name}_sum, 0)) AS ${measures.name}_sum${rings.steps}
FROM TUMBLE(TABLE spread_counts, DESCRIPTOR (minute_time), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, window_time, side, product, cell;
