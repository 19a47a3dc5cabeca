-- Grain: side and minute, for each minute that has events in its windows, rows or a log entry.
-- Commits to two tables are never atomic together, so staleness is derived here, not flagged.
CREATE OR REPLACE VIEW window_status AS
WITH stored AS (
    SELECT
        side,
        product,
        DATE_TRUNC('minute', event_time) AS minute_start,
        COUNT(*) AS event_count,
        COUNT_IF(is_late) AS late_count,
        SUM(COALESCE(fingerprint, 1)) AS digest
    FROM events
    GROUP BY side, product, DATE_TRUNC('minute', event_time)
),

expired AS (
    SELECT * FROM expired_hours
    WHERE table_name = 'events'
),

event_minutes AS (
    SELECT
        stored.side,
        stored.minute_start,
        stored.event_count,
        stored.late_count,
        stored.digest
    FROM stored
    LEFT JOIN expired
        ON
            stored.side = expired.side
            AND stored.product = expired.product
            AND DATE_TRUNC('hour', stored.minute_start) = expired.hour_start
    WHERE expired.side IS NULL
    UNION ALL
    SELECT
        side,
        DATE_ADD('minute', minute_of_hour, hour_start) AS minute_start,
        row_count AS event_count,
        late_count,
        digest
    FROM expired
    CROSS JOIN UNNEST(minutes)
    UNION ALL
    -- The stream's digests count the records that Kafka lost.
    SELECT
        side,
        window_end - INTERVAL '1' MINUTE AS minute_start,
        0 AS event_count,
        0 AS late_count,
        digest
    FROM window_log
    WHERE writer = 'loss'
),

-- A minute's events enter the windows with its own end, and leave them after the longest window.
changes AS (
    SELECT
        side,
        DATE_ADD('minute', age, minute_start) AS window_end,
        SUM(IF(age = 1, event_count, 0)) AS event_count,
        SUM(IF(age = 1, late_count, 0)) AS late_count,
        SUM(IF(age = 1, digest, -digest)) AS digest,
        SUM(IF(age = 1, 1, -1)) AS parts
    FROM event_minutes
    CROSS JOIN UNNEST(ARRAY[1, ${longest_window} + 1]) AS ages (age)
    GROUP BY 1, 2
),

-- From one change to the next, all windows hold the same events.
stretches AS (
    SELECT
        side,
        window_end AS first_window,
        event_count,
        late_count,
        SUM(digest) OVER so_far AS digest,
        SUM(parts) OVER so_far AS parts,
        DATE_DIFF('minute', window_end, LEAD(window_end) OVER so_far) AS minutes
    FROM changes
    WINDOW so_far AS (PARTITION BY side ORDER BY window_end)
),

-- A union, where a full join would keep a filter on the time from reaching the tables.
facts AS (
    SELECT
        side,
        DATE_ADD('minute', step, first_window) AS window_end,
        IF(step = 0, ROW(event_count, late_count, 0)) AS counts,
        digest,
        0 AS stored_rows,
        NULL AS revision,
        NULL AS writer,
        NULL AS logged
    FROM stretches
    CROSS JOIN UNNEST(IF(parts > 0, SEQUENCE(0, minutes - 1))) AS steps (step)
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
        ROW(0, 0, filtered_count) AS counts,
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
    side,
    window_end,
    event_count,
    late_count,
    filtered_count,
    digest,
    stored_rows,
    was_streamed,
    was_computed
    OR (was_streamed AND stored_rows = COALESCE(logged.row_count, stored_rows)) AS is_stored,
    logged IS NULL
    OR logged.row_count IS DISTINCT FROM stored_rows
    OR logged.digest <> digest
    OR (digest > 0 AND logged.service_area <> schema_info.service_area) AS is_stale
FROM windows
CROSS JOIN schema_info;

COMMENT ON VIEW window_status IS
'Bookkeeping: whether the stored features of each minute match the stored events.';
