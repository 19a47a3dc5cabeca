-- The windows that must stay as they are: those whose rows have expired, and those that would need
-- expired events. The last minute of an hour starts 59 minutes into it.
CREATE TEMPORARY VIEW IF NOT EXISTS frozen_periods AS
SELECT
    product,
    hour_start,
    CASE table_name
        WHEN 'events'
            THEN hour_start + (59 + ${longest_window}) * INTERVAL '1' MINUTE
        ELSE hour_start + INTERVAL '60' MINUTE
    END AS last_window
FROM expired_hours
WHERE
    table_name IN ('events', 'features')
    AND side = '${side}'
    AND hour_start < CAST('${to}' AS TIMESTAMP_LTZ(6));

CREATE TEMPORARY VIEW merged_features AS
SELECT *
FROM computed_features AS computed
WHERE
    NOT EXISTS (
        SELECT 1
        FROM frozen_periods AS frozen
        WHERE
            frozen.product = computed.product
            AND computed.window_end > frozen.hour_start
            AND computed.window_end <= frozen.last_window
    )
UNION ALL
SELECT *
FROM features AS stored
WHERE
    stored.side = '${side}'
    AND EXISTS (
        SELECT 1
        FROM frozen_periods AS frozen
        WHERE
            frozen.product = stored.product
            AND stored.window_end > frozen.hour_start
            AND stored.window_end <= frozen.last_window
    );

INSERT OVERWRITE ${features_table}  -- noqa: PRS
SELECT *
FROM merged_features
WHERE
    window_end >= CAST('${from}' AS TIMESTAMP_LTZ(6))
    AND window_end < CAST('${to}' AS TIMESTAMP_LTZ(6));
