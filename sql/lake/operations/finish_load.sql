-- In one commit: this run's row gets the span of the events that were accepted, and the rows that
-- it makes needless go. Those are earlier runs within its period, and a load that it replaces.
MERGE INTO loads
USING (
    SELECT
        MIN(event_time) AS first_event,
        MAX(event_time) AS last_event
    FROM events
    WHERE
        side = '${side}'
        AND source = '${source}'
        AND event_time >= TIMESTAMP '${from} UTC'
        AND event_time < TIMESTAMP '${to} UTC'
) AS span
    ON loads.load_id = '${load_id}'
WHEN MATCHED AND loads.started_at = TIMESTAMP '${started_at} UTC'
THEN UPDATE SET state = 'loaded', first_event = span.first_event, last_event = span.last_event
WHEN MATCHED AND (
    loads.state = 'unloading'
    OR (loads.period_from >= TIMESTAMP '${from} UTC' AND loads.period_to <= TIMESTAMP '${to} UTC')
)
THEN DELETE;
