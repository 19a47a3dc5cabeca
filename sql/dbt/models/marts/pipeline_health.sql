{% set side_names = feature_set().sides | join("', '") %}

WITH minutes AS (
    SELECT
        *,
        window_end > MAX(window_end) OVER (PARTITION BY side) - INTERVAL '1' HOUR AS is_recent
    FROM {{ source('lake', 'covered_windows') }}
),

covered AS (
    SELECT
        side,
        MAX(window_end) AS complete_through,
        COUNT_IF(is_stale) AS stale_minutes,
        SUM(IF(is_recent, event_count, 0)) AS recent_events,
        SUM(IF(is_recent, late_count, 0)) AS recent_late,
        SUM(IF(is_recent, filtered_count, 0)) AS recent_filtered
    FROM minutes
    GROUP BY side
),

rejected AS (
    SELECT
        side,
        COUNT(*) AS recent_rejected
    FROM {{ source('lake', 'rejected_events') }}
    WHERE rejected_at > CURRENT_TIMESTAMP - INTERVAL '1' HOUR
    GROUP BY side
)

SELECT
    sides.side,
    covered.complete_through,
    DATE_DIFF('second', covered.complete_through, CURRENT_TIMESTAMP) AS freshness_seconds,
    COALESCE(covered.stale_minutes, 0) AS stale_minutes,
    COALESCE(covered.recent_events, 0) AS recent_events,
    COALESCE(covered.recent_late, 0) AS recent_late,
    COALESCE(covered.recent_filtered, 0) AS recent_filtered,
    COALESCE(rejected.recent_rejected, 0) AS recent_rejected
FROM UNNEST(ARRAY['{{ side_names }}']) AS sides (side)
LEFT JOIN covered ON sides.side = covered.side
LEFT JOIN rejected ON sides.side = rejected.side
