-- The stored events that windows ending in the chosen period depend on.
-- Windows are cut by `row_time`, in milliseconds; `event_time` keeps the order within one.
CREATE TEMPORARY VIEW timed_events AS
SELECT
    side,
    product,
    actor_id,
    cell,
    event_time,
    CAST(`${measures.name}` * ${measures.scale} AS BIGINT) AS ${measures.name}_units,
    CAST(event_time AS TIMESTAMP_LTZ(3)) AS row_time
FROM events
WHERE
    side = '${side}'
    AND event_time >= CAST('${from}' AS TIMESTAMP_LTZ(3)) - ${longest_window} * INTERVAL '1' MINUTE
    AND event_time < CAST('${to}' AS TIMESTAMP_LTZ(3))
    -- The service area may have shrunk since an event was stored.
    AND hexlake_in_area(cell, '${service_area}');
