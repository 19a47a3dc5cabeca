-- Grain: side and minute. Where this has a row that is not stale, a cell without features is quiet,
-- unless its product has expired or has only counts. Where it has none, nothing is known.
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

product_minutes AS (
    SELECT
        side,
        product,
        minute_start,
        DATE_DIFF(
            'minute',
            minute_start,
            LEAD(minute_start) OVER (PARTITION BY side, product ORDER BY minute_start)
        ) AS minutes_to_next
    FROM event_minutes
    WHERE side IN (SELECT side FROM counts_only_marks)
),

product_windows AS (
    SELECT
        side,
        product,
        DATE_ADD('minute', age, minute_start) AS window_end
    FROM product_minutes
    CROSS JOIN
        UNNEST(
            SEQUENCE(1, LEAST(${longest_window}, COALESCE(minutes_to_next, ${longest_window})))
        ) AS ages (age)
    WHERE minutes_to_next IS DISTINCT FROM 0
),

-- The windows that would have rows of a product, had they not expired or been left out.
absent AS (
    SELECT
        side,
        product,
        DATE_ADD('minute', minute_of_hour + 1, hour_start) AS window_end
    FROM expired_hours
    CROSS JOIN UNNEST(minutes)
    WHERE table_name = 'features'
    UNION ALL
    SELECT product_windows.*
    FROM product_windows
    INNER JOIN counts_only_hours AS marked
        ON product_windows.side = marked.side AND DATE_TRUNC('hour', window_end) = hour_start
),

expired AS (
    SELECT
        side,
        window_end,
        FALSE AS is_covered,
        0 AS event_count,
        0 AS late_count,
        0 AS filtered_count,
        TRUE AS is_stored,
        FALSE AS is_stale,
        product AS expired_product
    FROM absent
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
