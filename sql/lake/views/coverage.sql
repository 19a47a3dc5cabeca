-- Grain: side and minute. Where this has a row that is not stale, a cell without features is quiet.
-- Where it has none, nothing is known.
CREATE OR REPLACE VIEW coverage AS
WITH spans AS (
    SELECT
        side,
        DATE_TRUNC('minute', first_event) AS first_minute,
        DATE_DIFF('minute', DATE_TRUNC('minute', first_event), last_event) + 1 AS minutes
    FROM loads
    WHERE state = 'loaded' AND first_event IS NOT NULL
),

-- In blocks, because a sequence has at most 10,000 members.
loaded_minutes AS (
    SELECT
        side,
        DATE_ADD('minute', block + step, first_minute) AS window_end
    FROM spans
    CROSS JOIN UNNEST(SEQUENCE(0, minutes - 1, 10000)) AS blocks (block)
    CROSS JOIN UNNEST(SEQUENCE(1, LEAST(10000, minutes - block))) AS steps (step)
),

-- A quiet minute has no status, and nothing that could be missing or stale.
facts (
    side, window_end, is_covered, event_count, late_count, filtered_count, is_stored, is_stale
) AS (
    SELECT
        side,
        window_end,
        TRUE,
        0,
        0,
        0,
        TRUE,
        FALSE
    FROM loaded_minutes
    WHERE window_end <= CURRENT_TIMESTAMP
    UNION ALL
    SELECT
        side,
        window_end,
        was_streamed,
        event_count,
        late_count,
        filtered_count,
        is_stored,
        is_stale
    FROM window_status
)

SELECT
    side,
    window_end,
    SUM(event_count) AS event_count,
    BOOL_OR(is_stale) AS is_stale,
    SUM(late_count) AS late_count,
    SUM(filtered_count) AS filtered_count
FROM facts
GROUP BY side, window_end
HAVING BOOL_OR(is_covered) AND BOOL_AND(is_stored);

COMMENT ON VIEW coverage IS
'The minutes that were streamed or lie in the span of a load, once their features are stored.';
