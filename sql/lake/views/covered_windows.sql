-- Grain: side and minute. Those of `coverage`, without the work that it needs for expired products.
CREATE OR REPLACE VIEW covered_windows AS
WITH facts AS (
    SELECT
        side,
        window_end,
        was_streamed AS is_covered,
        is_stored,
        is_stale,
        event_count,
        late_count,
        filtered_count,
        stored_rows,
        digest
    FROM window_status
    UNION ALL
    -- A quiet minute has no status, and nothing that could be missing or stale.
    SELECT
        side,
        window_end,
        TRUE AS is_covered,
        TRUE AS is_stored,
        FALSE AS is_stale,
        0 AS event_count,
        0 AS late_count,
        0 AS filtered_count,
        0 AS stored_rows,
        0 AS digest
    FROM loaded_minutes
    UNION ALL
    SELECT
        side,
        window_end,
        FALSE AS is_covered,
        FALSE AS is_stored,
        FALSE AS is_stale,
        0 AS event_count,
        0 AS late_count,
        0 AS filtered_count,
        0 AS stored_rows,
        0 AS digest
    FROM unknown_windows
)

SELECT
    side,
    window_end,
    BOOL_OR(is_stale) AS is_stale,
    SUM(event_count) AS event_count,
    SUM(late_count) AS late_count,
    SUM(filtered_count) AS filtered_count,
    SUM(stored_rows) AS stored_rows,
    SUM(digest) AS digest
FROM facts
WHERE
    side IN (
        '${sides.name}'
    )
GROUP BY side, window_end
HAVING BOOL_OR(is_covered) AND BOOL_AND(is_stored);

COMMENT ON VIEW covered_windows IS
'Bookkeeping: the minutes of coverage, with their stored rows and the digest of their events.';
