-- Grain: side and minute, for each minute that has events in its windows, rows or a log entry.
-- Commits to two tables are never atomic together, so staleness is derived here, not flagged.
CREATE OR REPLACE VIEW window_status AS
-- A minute's events enter the windows with its own end, and leave them after the longest window.
WITH changes AS (
    SELECT
        side,
        DATE_ADD('minute', age, window_end) AS window_end,
        SUM(IF(age = 0, event_count, 0)) AS event_count,
        SUM(IF(age = 0, late_count, 0)) AS late_count,
        BOOL_OR(age = 0 AND is_stale) AS has_stale_counts,
        SUM(IF(age = 0, 1, -1) * COALESCE(digest, 0)) AS digest,
        SUM(IF(digest IS NULL, 0, IF(age = 0, 1, -1))) AS parts
    FROM minute_status
    CROSS JOIN UNNEST(ARRAY[0, ${longest_window}]) AS ages (age)
    GROUP BY 1, 2
),

-- From one change to the next, all windows hold the same events.
stretches AS (
    SELECT
        side,
        window_end AS first_window,
        event_count,
        late_count,
        has_stale_counts,
        SUM(digest) OVER so_far AS digest,
        SUM(parts) OVER so_far AS parts,
        DATE_DIFF('minute', window_end, LEAD(window_end) OVER so_far) AS minutes
    FROM changes
    WINDOW so_far AS (PARTITION BY side ORDER BY window_end)
),

-- An hour without feature rows has only the minutes with events or counts of their own.
filled AS (
    SELECT
        stretches.side,
        DATE_ADD('minute', step, first_window) AS window_end,
        IF(step = 0, ROW(event_count, late_count, 0, has_stale_counts)) AS counts,
        digest
    FROM stretches
    CROSS JOIN
        UNNEST(
            IF(parts > 0, SEQUENCE(0, minutes - 1), IF(has_stale_counts, ARRAY[0]))
        ) AS steps (step)
    LEFT JOIN counts_only_hours AS marked
        ON
            stretches.side = marked.side
            AND DATE_TRUNC('hour', DATE_ADD('minute', step, first_window)) = marked.hour_start
    WHERE marked.side IS NULL OR (step = 0 AND (event_count > 0 OR has_stale_counts))
),

-- A union, where a full join would keep a filter on the time from reaching the tables.
facts AS (
    SELECT
        side,
        window_end,
        counts,
        digest,
        0 AS stored_rows,
        NULL AS revision,
        NULL AS writer,
        NULL AS logged
    FROM filled
    UNION ALL
    SELECT
        side,
        window_end,
        NULL AS counts,
        0 AS digest,
        row_count AS stored_rows,
        NULL AS revision,
        NULL AS writer,
        NULL AS logged
    FROM feature_counts
    UNION ALL
    SELECT
        side,
        window_end,
        ROW(0, 0, filtered_count, FALSE) AS counts,
        0 AS digest,
        0 AS stored_rows,
        revision,
        IF(row_count IS NOT NULL, writer) AS writer,
        CAST(
            ROW(digest, service_area, row_count)
            AS ROW(digest BIGINT, service_area VARCHAR, row_count BIGINT)
        ) AS logged
    FROM window_log
    WHERE writer <> 'loss'
),

windows AS (
    SELECT
        side,
        window_end,
        COALESCE(SUM(counts[1]), 0) AS event_count,
        COALESCE(SUM(counts[2]), 0) AS late_count,
        COALESCE(SUM(counts[3]), 0) AS filtered_count,
        COALESCE(BOOL_OR(counts[4]), FALSE) AS has_stale_counts,
        SUM(digest) AS digest,
        SUM(stored_rows) AS stored_rows,
        COUNT_IF(writer = 'batch') > 0 AS was_computed,
        COUNT_IF(writer = 'stream') > 0 AS was_streamed,
        MAX_BY(logged, revision) AS logged
    FROM facts
    WHERE
        window_end <= CURRENT_TIMESTAMP
        AND side IN (
            '${sides.name}'
        )
    GROUP BY side, window_end
)

SELECT
    windows.side,
    window_end,
    event_count,
    late_count,
    filtered_count,
    digest,
    stored_rows,
    was_streamed,
    marked.side IS NOT NULL
    OR was_computed
    OR (was_streamed AND stored_rows = COALESCE(logged.row_count, stored_rows)) AS is_stored,
    IF(
        marked.side IS NOT NULL,
        has_stale_counts,
        logged IS NULL
        OR logged.row_count IS DISTINCT FROM stored_rows
        OR logged.digest <> digest
        OR (digest > 0 AND logged.service_area <> schema_info.service_area)
    ) AS is_stale,
    has_stale_counts,
    marked.side IS NOT NULL AS is_counts_only,
    COALESCE(logged.digest > digest, FALSE) AS lacks_logged_events
FROM windows
LEFT JOIN counts_only_hours AS marked
    ON windows.side = marked.side AND DATE_TRUNC('hour', window_end) = marked.hour_start
CROSS JOIN schema_info;

COMMENT ON VIEW window_status IS
'Bookkeeping: whether the stored features of each minute match the stored events.';
