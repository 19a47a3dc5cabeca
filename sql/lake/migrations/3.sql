-- From layout 2. Each statement can run again. New tables and all views come from their own files.
-- noqa: disable=PRS
ALTER TABLE rejected_events ADD COLUMN IF NOT EXISTS actor_id VARCHAR
COMMENT 'Who sent the record, where that could be read';

ALTER TABLE loads ADD COLUMN IF NOT EXISTS gaps ARRAY(
    ROW(event_before TIMESTAMP(6) WITH TIME ZONE, event_after TIMESTAMP(6) WITH TIME ZONE)
) COMMENT 'Where the span has no event for more than 168 hours. NULL for nowhere';

-- Expired events no longer say which load they were of, so each counts for all loads of its side.
MERGE INTO loads
USING (
    WITH long_loads AS (
        SELECT * FROM loads
        WHERE state = 'loaded' AND last_event > first_event + INTERVAL '168' HOUR
    ),

    known_events AS (
        SELECT
            side,
            source,
            event_time
        FROM events
        WHERE source LIKE 'file:%'
        UNION ALL
        SELECT
            side,
            NULL AS source,
            DATE_ADD('minute', minute_of_hour, hour_start) AS event_time
        FROM expired_hours
        CROSS JOIN UNNEST(minutes)
        WHERE table_name = 'events'
    ),

    times AS (
        SELECT
            long_loads.load_id,
            long_loads.started_at,
            known_events.event_time
        FROM known_events
        INNER JOIN long_loads
            ON
                known_events.side = long_loads.side
                AND COALESCE(known_events.source = long_loads.source, TRUE)
                AND known_events.event_time BETWEEN long_loads.first_event AND long_loads.last_event
        UNION ALL
        SELECT
            load_id,
            started_at,
            event_time
        FROM long_loads
        CROSS JOIN UNNEST(ARRAY[first_event, last_event]) AS ends (event_time)
    ),

    days AS (
        SELECT
            load_id,
            started_at,
            MIN(event_time) AS first_event,
            LAG(MAX(event_time)) OVER (
                PARTITION BY load_id, started_at ORDER BY MIN(event_time)
            ) AS event_before
        FROM times
        GROUP BY load_id, started_at, DATE_TRUNC('day', event_time)
    )

    SELECT
        load_id,
        started_at,
        ARRAY_AGG(ROW(event_before, first_event)) AS gaps
    FROM days
    WHERE first_event > event_before + INTERVAL '168' HOUR
    GROUP BY load_id, started_at
) AS found
    ON loads.load_id = found.load_id AND loads.started_at = found.started_at
WHEN MATCHED
THEN UPDATE SET gaps = found.gaps;
