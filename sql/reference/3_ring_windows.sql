-- A minute belongs to as many windows as the longest has minutes. Its age is 1 in the one that ends
-- with it.
-- noqa: disable=AL08,LT05
CREATE TEMPORARY VIEW aged_minutes AS
SELECT
    hops.*,
    TIMESTAMPDIFF(MINUTE, minute_start, window_end) AS age
FROM HOP(  -- noqa: PRS,CP02
    TABLE ring_minutes, DESCRIPTOR (minute_time),
    INTERVAL '1' MINUTE, INTERVAL '${longest_interval}' HOUR TO MINUTE
) AS hops;

-- For each column, the total of its ring and window. For a mean, also how many values that has.
CREATE TEMPORARY VIEW ring_windows AS
SELECT
    CAST(window_end AS TIMESTAMP_LTZ(3)) AS window_end,
    side,
    product,
    cell,
    SUM(IF(age <= ${rates.window}, ring${rates.ring}, 0)) AS ${rates.name}_total,
    SUM(IF(age <= ${sums.window}, ${sums.measure}_sum${sums.ring}, 0)) AS ${sums.name}_total,
    SUM(IF(age <= ${means.window}, ${means.measure}_sum${means.ring}, 0)) AS ${means.name}_total,
    SUM(IF(age <= ${means.window}, ${means.measure}_count${means.ring}, 0)) AS ${means.name}_values,
    SUM(IF(age <= ${counts.window}, ${counts.measure}_count${counts.ring}, 0)) AS ${counts.name}_total
FROM aged_minutes
GROUP BY window_start, window_end, side, product, cell;
