-- Grain: as `features`. Each row is computed from the counts when it is asked for, so a query must
-- filter on window_end. A filter on side, product or tile saves work too.
-- noqa: disable=LT05
CREATE OR REPLACE VIEW features_on_demand AS
WITH wanted_minutes AS (  -- noqa: ST03
    SELECT * FROM minute_status
),

tile_minutes AS (
    SELECT
        side,
        product,
        window_end AS minute_end,
        tile,
        near
    FROM (
        ${current_counts}
    )
    CROSS JOIN area_text
    CROSS JOIN UNNEST(hexlake_tile_packs(packs, ${largest_ring}, area)) AS tiles (tile, near)
),

occupied AS (
    SELECT
        side,
        window_end AS minute_end,
        DATE_DIFF(
            'minute', window_end, LEAD(window_end) OVER (PARTITION BY side ORDER BY window_end)
        ) AS minutes_to_next
    FROM minute_status
),

windows AS (
    SELECT
        side,
        DATE_ADD('minute', step - 1, minute_end) AS window_end
    FROM occupied
    CROSS JOIN UNNEST(
        SEQUENCE(1, LEAST(${longest_window}, COALESCE(minutes_to_next, ${longest_window})))
    ) AS steps (step)
),

window_minutes AS (
    SELECT
        side,
        window_end,
        DATE_ADD('minute', -age, window_end) AS minute_end
    FROM windows
    CROSS JOIN UNNEST(SEQUENCE(0, ${longest_window} - 1)) AS ages (age)
    WHERE window_end <= CURRENT_TIMESTAMP
),

tile_windows AS (
    SELECT
        window_end,
        side,
        product,
        tile,
        CAST(TO_UNIXTIME(window_end) / 60 AS BIGINT) AS minute,
        ARRAY_AGG(near) AS packs
    FROM tile_minutes
    INNER JOIN window_minutes USING (side, minute_end)
    GROUP BY window_end, side, product, tile
),

expired_reach AS (
    SELECT
        side AS expired_side,
        product AS expired_product,
        hour_start,
        DATE_ADD('hour', later, hour_start) AS reached_hour
    FROM expired_hours
    CROSS JOIN UNNEST(SEQUENCE(0, ${reach_hours})) AS reach (later)
    WHERE table_name = 'counts'
),

-- A window that lacks some of its counts has no rows.
whole_windows AS (
    SELECT
        tile_windows.*,
        CONCAT(
            '',
            '',
            IF(side = '${unknown.side}' AND minute > ${unknown.after_minute} AND minute <= ${unknown.through_minute} AND ${unknown.has_product}, '${unknown.names},', '')
        ) AS unknown
    FROM tile_windows
    LEFT JOIN expired_reach
        ON
            side = expired_side
            AND product = expired_product
            AND DATE_TRUNC('hour', window_end) = reached_hour
            AND DATE_DIFF('minute', hour_start, window_end) BETWEEN 1 AND 59 + ${longest_window}
    WHERE expired_side IS NULL
)

SELECT
    window_end,
    side,
    product,
    cell,
    cell_values[${columns.position}] AS ${columns.name},
    tile
FROM whole_windows
CROSS JOIN area_text
CROSS JOIN UNNEST(hexlake_tile_features(
    '${column_names}', '${measure_decimals}', unknown, packs, tile, minute, area
)) AS cells (cell, cell_values);

COMMENT ON VIEW features_on_demand IS
'The rows of features, computed from the counts. Always filter on window_end.';
