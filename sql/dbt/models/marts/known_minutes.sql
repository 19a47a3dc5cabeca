-- The minutes of `coverage`, without the work that it needs for staleness.
WITH sides AS (
    SELECT * FROM {{ ref('sides') }}
),

-- The log may be committed a moment before the rows.
streamed AS (
    SELECT
        logged.side,
        logged.window_end
    FROM {{ source('lake', 'window_log') }} AS logged
    LEFT JOIN sides ON logged.side = sides.side
    WHERE
        logged.writer = 'stream'
        AND (logged.row_count = 0 OR logged.window_end <= sides.newest_window)
),

stored AS (
    SELECT * FROM streamed
    UNION DISTINCT
    SELECT * FROM {{ source('lake', 'loaded_minutes') }}
    EXCEPT
    SELECT * FROM {{ source('lake', 'unknown_windows') }}
),

-- Without this, a side that pairs with every product would show zeros once it has expired.
gone AS (
    SELECT
        expired.side,
        expired.hour_start
    FROM {{ source('lake', 'expired_hours') }} AS expired
    LEFT JOIN sides ON expired.side = sides.side
    WHERE
        expired.table_name = 'features'
        AND expired.product = 'any'
        AND COALESCE(sides.has_only_any, TRUE)
)

SELECT
    side,
    window_end
FROM stored
WHERE
    side IN ('{{ feature_set().sides | join("', '") }}')
    AND (side, DATE_TRUNC('hour', window_end - INTERVAL '1' MINUTE)) NOT IN (SELECT * FROM gone)
    AND (side, DATE_TRUNC('hour', window_end)) NOT IN (
        SELECT * FROM {{ source('lake', 'counts_only_hours') }}
    )
