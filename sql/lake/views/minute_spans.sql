-- Grain: kind, side, product and span. Minutes are named by their ends. The kinds are:
--   covered         loaded or streamed, for all products
--   lost            Kafka may have lost records of any product, and no load covers the minute
--   counts_expired  one product's counts are gone
--   events_expired  one product's events are gone
CREATE OR REPLACE VIEW minute_spans AS
-- A stream's tables commit one by one, so the events of its newest windows may be yet to come.
WITH streamed AS (
    SELECT
        side,
        window_end,
        MAX(IF(NOT lacks_logged_events, window_end)) OVER (PARTITION BY side) AS complete_through
    FROM window_status
    WHERE was_streamed
),

parts AS (
    SELECT
        'covered' AS kind,
        side,
        CAST(NULL AS VARCHAR) AS product,
        first_window,
        last_window
    FROM loaded_spans
    UNION ALL
    SELECT
        'covered' AS kind,
        side,
        NULL AS product,
        window_end AS first_window,
        window_end AS last_window
    FROM streamed
    WHERE window_end <= complete_through
    UNION ALL
    SELECT
        'lost' AS kind,
        side,
        NULL AS product,
        window_end AS first_window,
        window_end AS last_window
    FROM lost_minutes
    UNION ALL
    SELECT
        table_name || '_expired' AS kind,
        side,
        product,
        hour_start + INTERVAL '1' MINUTE AS first_window,
        hour_start + INTERVAL '60' MINUTE AS last_window
    FROM expired_hours
    WHERE table_name IN ('counts', 'events')
),

compared AS (
    SELECT
        *,
        MAX(last_window) OVER (
            PARTITION BY kind, side, product ORDER BY first_window
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS reached_before
    FROM parts
),

numbered AS (
    SELECT
        *,
        COUNT_IF(first_window > reached_before + INTERVAL '1' MINUTE)
            OVER (PARTITION BY kind, side, product ORDER BY first_window) AS gaps_before
    FROM compared
)

SELECT
    CAST(kind AS VARCHAR) AS kind,
    side,
    product,
    MIN(first_window) AS first_window,
    MAX(last_window) AS last_window
FROM numbered
GROUP BY kind, side, product, gaps_before;

COMMENT ON VIEW minute_spans IS
'Bookkeeping: the unbroken spans of minutes that are covered, lost or expired.';
