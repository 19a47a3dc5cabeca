-- The first and the last minute, from 1970, with an event that was stored before a measure was
-- declared. Expired events no longer say when they were stored, so all of them count.
WITH times AS (
    SELECT event_time
    FROM events
    WHERE
        side = '${side}'
        AND "${measure}" IS NULL
        AND ingested_at <= TIMESTAMP '${stored_until} UTC'
    UNION ALL
    SELECT DATE_ADD('minute', minute_of_hour, hour_start) AS event_time
    FROM expired_hours
    CROSS JOIN UNNEST(minutes)
    WHERE table_name = 'events' AND side = '${side}'
)

SELECT
    CAST(FLOOR(TO_UNIXTIME(MIN(event_time)) / 60) AS BIGINT) AS first_minute,
    CAST(FLOOR(TO_UNIXTIME(MAX(event_time)) / 60) AS BIGINT) AS last_minute
FROM times
WHERE event_time >= TIMESTAMP '${from} UTC' AND event_time < TIMESTAMP '${to} UTC'
HAVING COUNT(*) > 0;
