-- The rows of `packed_counts`: one for each product and minute, and one for the minute's digest.
-- noqa: disable=LT05
CREATE TEMPORARY VIEW product_packs AS
SELECT
    CAST(window_end AS TIMESTAMP_LTZ(3)) AS window_end,
    side,
    product,
    hexlake_pack(minute_time, cell, `count`) AS counts,
    hexlake_pack_totals(minute_time, cell, ${measures.name}_count, ${measures.name}_sum) AS ${measures.name}_totals
FROM TUMBLE(TABLE minute_counts, DESCRIPTOR (minute_time), INTERVAL '1' MINUTE)
GROUP BY window_start, window_end, side, product;

CREATE TEMPORARY VIEW minute_digests AS
SELECT
    CAST(minute_time AS TIMESTAMP_LTZ(3)) + INTERVAL '0.001' SECOND AS window_end,
    side,
    digest
FROM minute_totals;

-- The filters are that of both_sides.sql, and are written so that Flink cannot move them. Counts
-- from a project's own feature SQL are stale, until a batch run has made them by the usual rules.
CREATE TEMPORARY VIEW packed_minutes AS
SELECT
    window_end,
    side,
    product,
    MAP[  -- noqa: LT01
        CAST('*' AS STRING), counts,
        CAST('${measures.name}' AS STRING), ${measures.name}_totals
    ] AS packs,
    CAST(NULL AS BIGINT) AS digest,
    CAST(NULL AS STRING) AS basis
FROM product_packs
WHERE counts IS NULL OR window_end > CAST('${closed_before}' AS TIMESTAMP_LTZ(3))
UNION ALL
SELECT
    window_end,
    side,
    CAST(NULL AS STRING) AS product,
    CAST(NULL AS MAP<STRING, BYTES>) AS packs,  -- noqa: PRS,LT01
    digest,
    IF(${has_own_features}, 'edited', CAST('${service_area} ${measure_decimals}' AS STRING)) AS basis
FROM minute_digests
WHERE digest * IF(window_end > CAST('${closed_before}' AS TIMESTAMP_LTZ(3)), 1, 0) <> 0;
