{{ config(materialized='view') }}
{% set declared = feature_set() %}

WITH expired AS (
    SELECT
        side,
        product,
        hour_start,
        BOOL_OR(table_name = 'features_15min') AS lacks_quarters,
        BOOL_OR(table_name = 'features_hourly') AS lacks_hour
    FROM {{ source('lake', 'expired_hours') }}
    GROUP BY side, product, hour_start
    HAVING BOOL_OR(table_name = 'features')
),

minutes AS (
    SELECT
        window_end,
        side,
        product,
        cell{{ minute_values(declared) }}
    FROM {{ source('lake', 'features') }}
    WHERE {{ counts_an_event(declared) }}
),

tiers AS (
    SELECT
        'minute' AS grain,
        1 AS grain_minutes,
        *
    FROM minutes
    UNION ALL
    SELECT
        '15min' AS grain,
        15 AS grain_minutes,
        window_end,
        side,
        product,
        cell{{ rollup_values(declared) }}
    FROM {{ ref('features_15min') }}
    UNION ALL
    SELECT
        'hourly' AS grain,
        60 AS grain_minutes,
        window_end,
        side,
        product,
        cell{{ rollup_values(declared) }}
    FROM {{ ref('features_hourly') }}
)

-- Retention goes by whole hours, so each hour of a product comes from exactly one tier.
SELECT tiers.*
FROM tiers
LEFT JOIN expired
    ON
        tiers.side = expired.side
        AND tiers.product = expired.product
        AND DATE_TRUNC('hour', tiers.window_end - INTERVAL '1' MINUTE) = expired.hour_start
WHERE tiers.grain_minutes = CASE
    WHEN expired.side IS NULL THEN 1
    WHEN NOT expired.lacks_quarters THEN 15
    WHEN NOT expired.lacks_hour THEN 60
END
