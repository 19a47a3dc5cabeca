-- In one commit: this run's row gets the span and the gaps of the events that were accepted, and
-- the rows that it makes needless go. Those are earlier runs within its period, and a load that it
-- replaces.
MERGE INTO loads
USING (
    WITH days AS (
        SELECT
            MIN(event_time) AS first_event,
            MAX(event_time) AS last_event,
            LAG(MAX(event_time)) OVER (ORDER BY MIN(event_time)) AS event_before
        FROM events
        WHERE
            side = '${side}'
            AND source = '${source}'
            AND event_time >= TIMESTAMP '${from} UTC'
            AND event_time < TIMESTAMP '${to} UTC'
            -- These only spare Trino the files of other periods.
            AND event_time >= TIMESTAMP '${first_day} UTC'
            AND event_time < TIMESTAMP '${after_last_day} UTC'
        GROUP BY DATE_TRUNC('day', event_time)
    )

    SELECT
        MIN(first_event) AS first_event,
        MAX(last_event) AS last_event,
        ARRAY_AGG(ROW(event_before, first_event)) FILTER (
            WHERE first_event > event_before + INTERVAL '168' HOUR
        ) AS gaps
    FROM days
) AS span
    ON loads.load_id = '${load_id}'
WHEN MATCHED AND loads.started_at = TIMESTAMP '${started_at} UTC'
THEN
    UPDATE
        SET
            state = 'loaded',
            first_event = span.first_event,
            last_event = span.last_event,
            gaps = span.gaps
WHEN MATCHED AND (
    loads.state = 'unloading'
    OR (loads.period_from >= TIMESTAMP '${from} UTC' AND loads.period_to <= TIMESTAMP '${to} UTC')
)
THEN DELETE;
