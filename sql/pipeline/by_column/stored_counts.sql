-- In place of counting the events again: the stored counts, which the launcher has brought up to
-- date for every minute that the period's windows hold.
CREATE TEMPORARY VIEW minute_counts AS
SELECT
    side,
    product,
    CAST(window_end AS TIMESTAMP_LTZ(3)) - INTERVAL '0.001' SECOND AS minute_time,
    entry[1] AS cell,
    entry[2] AS `count`,
    entry[${measures.count_entry}] AS ${measures.name}_count,
    entry[${measures.sum_entry}] AS ${measures.name}_sum
FROM packed_counts,
    LATERAL TABLE(hexlake_unpack(
        packs['*'],
        packs['${measures.name}']
    )) AS entries (entry)
WHERE
    side = '${side}'
    AND product IS NOT NULL
    AND window_end > CAST('${from}' AS TIMESTAMP_LTZ(3)) - ${longest_window} * INTERVAL '1' MINUTE
    AND window_end < CAST('${to}' AS TIMESTAMP_LTZ(3));
