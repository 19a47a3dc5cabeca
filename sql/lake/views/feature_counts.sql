-- Grain: side and minute.
CREATE OR REPLACE VIEW feature_counts AS
WITH stored AS (
    SELECT
        side,
        product,
        minute_start AS window_end,
        row_count
    FROM (
        ${feature_summary}
    )
    CROSS JOIN UNNEST(minutes)
),

expired AS (
    SELECT * FROM expired_hours
    WHERE table_name = 'features'
),

counts AS (
    SELECT
        stored.side,
        stored.window_end,
        stored.row_count
    FROM stored
    LEFT JOIN expired
        ON
            stored.side = expired.side
            AND stored.product = expired.product
            AND DATE_TRUNC('hour', stored.window_end - INTERVAL '1' MINUTE) = expired.hour_start
    WHERE expired.side IS NULL
    UNION ALL
    SELECT
        side,
        DATE_ADD('minute', minute_of_hour + 1, hour_start) AS window_end,
        row_count
    FROM expired
    CROSS JOIN UNNEST(minutes)
)

SELECT
    side,
    window_end,
    SUM(row_count) AS row_count
FROM counts
GROUP BY side, window_end;

COMMENT ON VIEW feature_counts IS
'Bookkeeping: the rows of features in each minute, with those that have expired.';
