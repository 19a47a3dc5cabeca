-- Grain: side and minute. Where this has a row that is not stale, a cell without features is quiet,
-- unless its product has expired or has only counts. Where it has none, nothing is known.
CREATE OR REPLACE VIEW coverage AS
WITH product_minutes AS (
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
        ARRAY_AGG(product) AS products
    FROM absent
    GROUP BY side, window_end
)

SELECT
    covered.side,
    covered.window_end,
    covered.event_count,
    covered.is_stale,
    covered.late_count,
    covered.filtered_count,
    expired.products AS expired_products
FROM covered_windows AS covered
LEFT JOIN expired ON covered.side = expired.side AND covered.window_end = expired.window_end;

COMMENT ON VIEW coverage IS
'The minutes that were streamed or lie in the span of a load, once their features are stored.';
