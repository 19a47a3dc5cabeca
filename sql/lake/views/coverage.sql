-- Grain: side and minute. Where this has a row that is not stale, a cell without features is quiet,
-- unless its product has expired. Where it has none, nothing is known.
CREATE OR REPLACE VIEW coverage AS
-- A quiet minute has no status, and nothing that could be missing or stale.
WITH loaded AS (
    SELECT
        side,
        window_end,
        TRUE AS is_covered,
        0 AS event_count,
        0 AS late_count,
        0 AS filtered_count,
        TRUE AS is_stored,
        FALSE AS is_stale,
        CAST(NULL AS VARCHAR) AS expired_product
    FROM loaded_minutes
),

statuses AS (
    SELECT
        side,
        window_end,
        was_streamed AS is_covered,
        event_count,
        late_count,
        filtered_count,
        is_stored,
        is_stale,
        CAST(NULL AS VARCHAR) AS expired_product
    FROM window_status
),

expired AS (
    SELECT
        side,
        DATE_ADD('minute', minute_of_hour + 1, hour_start) AS window_end,
        FALSE AS is_covered,
        0 AS event_count,
        0 AS late_count,
        0 AS filtered_count,
        TRUE AS is_stored,
        FALSE AS is_stale,
        product AS expired_product
    FROM expired_hours
    CROSS JOIN UNNEST(minutes)
    WHERE table_name = 'features'
),

lost AS (
    SELECT
        side,
        window_end,
        FALSE AS is_covered,
        0 AS event_count,
        0 AS late_count,
        0 AS filtered_count,
        FALSE AS is_stored,
        FALSE AS is_stale,
        CAST(NULL AS VARCHAR) AS expired_product
    FROM unknown_windows
),

facts AS (
    SELECT * FROM loaded
    UNION ALL
    SELECT * FROM statuses
    UNION ALL
    SELECT * FROM expired
    UNION ALL
    SELECT * FROM lost
)

SELECT
    side,
    window_end,
    SUM(event_count) AS event_count,
    BOOL_OR(is_stale) AS is_stale,
    SUM(late_count) AS late_count,
    SUM(filtered_count) AS filtered_count,
    ARRAY_AGG(expired_product) FILTER (WHERE expired_product IS NOT NULL) AS expired_products
FROM facts
WHERE
    side IN (
        '${sides.name}'
    )
GROUP BY side, window_end
HAVING BOOL_OR(is_covered) AND BOOL_AND(is_stored);

COMMENT ON VIEW coverage IS
'The minutes that were streamed or lie in the span of a load, once their features are stored.';
