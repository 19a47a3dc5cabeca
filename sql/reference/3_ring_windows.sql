-- Each minute belongs to 32 windows. Its age is 1 in the one that ends with it.
CREATE TEMPORARY VIEW aged_minutes AS
SELECT
    hops.*,
    TIMESTAMPDIFF(MINUTE, minute_start, window_end) AS age
FROM
    HOP(TABLE ring_minutes, DESCRIPTOR (minute_time), INTERVAL '1' MINUTE, INTERVAL '32' MINUTE)
        AS hops;

-- The sum of the counts in each ring and window.
CREATE TEMPORARY VIEW ring_windows AS
SELECT
    CAST(window_end AS TIMESTAMP_LTZ(3)) AS window_end,
    side,
    product,
    cell,
    SUM(IF(age <= 1, ring0, 0)) AS sum0_1,
    SUM(IF(age <= 2, ring0, 0)) AS sum0_2,
    SUM(IF(age <= 4, ring0, 0)) AS sum0_4,
    SUM(IF(age <= 8, ring0, 0)) AS sum0_8,
    SUM(IF(age <= 16, ring0, 0)) AS sum0_16,
    SUM(IF(age <= 32, ring0, 0)) AS sum0_32,
    SUM(IF(age <= 1, ring1, 0)) AS sum1_1,
    SUM(IF(age <= 2, ring1, 0)) AS sum1_2,
    SUM(IF(age <= 4, ring1, 0)) AS sum1_4,
    SUM(IF(age <= 8, ring1, 0)) AS sum1_8,
    SUM(IF(age <= 16, ring1, 0)) AS sum1_16,
    SUM(IF(age <= 32, ring1, 0)) AS sum1_32,
    SUM(IF(age <= 1, ring2, 0)) AS sum2_1,
    SUM(IF(age <= 2, ring2, 0)) AS sum2_2,
    SUM(IF(age <= 4, ring2, 0)) AS sum2_4,
    SUM(IF(age <= 8, ring2, 0)) AS sum2_8,
    SUM(IF(age <= 16, ring2, 0)) AS sum2_16,
    SUM(IF(age <= 32, ring2, 0)) AS sum2_32,
    SUM(IF(age <= 1, ring3, 0)) AS sum3_1,
    SUM(IF(age <= 2, ring3, 0)) AS sum3_2,
    SUM(IF(age <= 4, ring3, 0)) AS sum3_4,
    SUM(IF(age <= 8, ring3, 0)) AS sum3_8,
    SUM(IF(age <= 16, ring3, 0)) AS sum3_16,
    SUM(IF(age <= 32, ring3, 0)) AS sum3_32,
    SUM(IF(age <= 1, ring4, 0)) AS sum4_1,
    SUM(IF(age <= 2, ring4, 0)) AS sum4_2,
    SUM(IF(age <= 4, ring4, 0)) AS sum4_4,
    SUM(IF(age <= 8, ring4, 0)) AS sum4_8,
    SUM(IF(age <= 16, ring4, 0)) AS sum4_16,
    SUM(IF(age <= 32, ring4, 0)) AS sum4_32,
    SUM(IF(age <= 1, ring5, 0)) AS sum5_1,
    SUM(IF(age <= 2, ring5, 0)) AS sum5_2,
    SUM(IF(age <= 4, ring5, 0)) AS sum5_4,
    SUM(IF(age <= 8, ring5, 0)) AS sum5_8,
    SUM(IF(age <= 16, ring5, 0)) AS sum5_16,
    SUM(IF(age <= 32, ring5, 0)) AS sum5_32,
    SUM(IF(age <= 1, ring10, 0)) AS sum10_1,
    SUM(IF(age <= 2, ring10, 0)) AS sum10_2,
    SUM(IF(age <= 4, ring10, 0)) AS sum10_4,
    SUM(IF(age <= 8, ring10, 0)) AS sum10_8,
    SUM(IF(age <= 16, ring10, 0)) AS sum10_16,
    SUM(IF(age <= 32, ring10, 0)) AS sum10_32,
    SUM(IF(age <= 1, ring15, 0)) AS sum15_1,
    SUM(IF(age <= 2, ring15, 0)) AS sum15_2,
    SUM(IF(age <= 4, ring15, 0)) AS sum15_4,
    SUM(IF(age <= 8, ring15, 0)) AS sum15_8,
    SUM(IF(age <= 16, ring15, 0)) AS sum15_16,
    SUM(IF(age <= 32, ring15, 0)) AS sum15_32,
    SUM(IF(age <= 1, ring20, 0)) AS sum20_1,
    SUM(IF(age <= 2, ring20, 0)) AS sum20_2,
    SUM(IF(age <= 4, ring20, 0)) AS sum20_4,
    SUM(IF(age <= 8, ring20, 0)) AS sum20_8,
    SUM(IF(age <= 16, ring20, 0)) AS sum20_16,
    SUM(IF(age <= 32, ring20, 0)) AS sum20_32
FROM aged_minutes
GROUP BY window_start, window_end, side, product, cell;
