-- Where events have expired, their stored counts stand in for them.
USE `lake`.`${schema}`;

CREATE TEMPORARY VIEW final_packs AS
SELECT *
FROM packed_counts AS stored
WHERE
    side = '${side}'
    AND window_end > CAST('${from}' AS TIMESTAMP_LTZ(3)) - ${longest_window} * INTERVAL '1' MINUTE
    AND window_end <= CAST('${to}' AS TIMESTAMP_LTZ(3))
    AND EXISTS (
        SELECT 1
        FROM default_catalog.default_database.expired_event_hours AS expired
        WHERE
            expired.product = stored.product
            AND stored.window_end > expired.hour_start
            AND stored.window_end <= expired.hour_start + INTERVAL '1' HOUR
    );

CREATE TEMPORARY VIEW minute_counts AS
SELECT * FROM default_catalog.default_database.minute_counts
UNION ALL
SELECT
    side,
    product,
    CAST(window_end AS TIMESTAMP_LTZ(3)) - INTERVAL '0.001' SECOND AS minute_time,
    entry[1] AS cell,
    entry[2] AS `count`,
    entry[${measures.count_entry}] AS ${measures.name}_count,
    entry[${measures.sum_entry}] AS ${measures.name}_sum
FROM final_packs,
    LATERAL TABLE(hexlake_unpack(
        packs['*'],
        packs['${measures.name}']
    )) AS entries (entry)
WHERE hexlake_in_area(entry[1], '${service_area}');

-- In place of the view in store_features_beside_expired.sql: only where the counts have expired
-- too do windows stay as they are.
CREATE TEMPORARY VIEW frozen_periods AS
SELECT
    product,
    hour_start,
    hour_start + (59 + ${longest_window}) * INTERVAL '1' MINUTE AS last_window
FROM default_catalog.default_database.expired_event_hours
WHERE has_no_counts
UNION ALL
SELECT
    product,
    hour_start,
    hour_start + INTERVAL '60' MINUTE AS last_window
FROM expired_hours
WHERE table_name = 'features' AND side = '${side}';
