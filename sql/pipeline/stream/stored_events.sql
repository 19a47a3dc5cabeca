-- Writes the events that a stream's open windows hold into one file, in the order of their times.
-- The stream reads it before its topic. Expired and lost events give only their digest.
CREATE TEMPORARY TABLE stored_events_file (
    event_time TIMESTAMP_LTZ(6),
    digest BIGINT,
    lat DOUBLE,
    lng DOUBLE,
    actor_id STRING,
    product STRING,
    ${measures.name}_value DECIMAL(13, ${measures.decimals})
) WITH (
    'connector' = 'filesystem',
    'path' = '${stored_events}',
    'format' = 'json',
    'json.timestamp-format.standard' = 'ISO-8601'
);

CREATE TEMPORARY VIEW digests_alone AS
SELECT
    hour_start + CAST(minute_of_hour AS INT) * INTERVAL '1' MINUTE AS event_time,
    digest
FROM expired_hours
CROSS JOIN UNNEST(`minutes`) AS parts (minute_of_hour, row_count, late_count, digest)
WHERE table_name = 'events' AND side = '${side}'
UNION ALL
SELECT
    window_end - INTERVAL '1' MINUTE AS event_time,
    digest
FROM window_log
WHERE writer = 'loss' AND side = '${side}';

CREATE TEMPORARY VIEW stored_events AS
SELECT
    event_time,
    COALESCE(fingerprint, 1) AS digest,
    lat,
    lng,
    actor_id,
    product,
    `${measures.name}` AS ${measures.name}_value
FROM events
WHERE side = '${side}'
UNION ALL
SELECT
    event_time,
    digest,
    CAST(NULL AS DOUBLE) AS lat,
    CAST(NULL AS DOUBLE) AS lng,
    CAST(NULL AS STRING) AS actor_id,
    CAST(NULL AS STRING) AS product,
    CAST(NULL AS DECIMAL(13, ${measures.decimals})) AS ${measures.name}_value
FROM digests_alone;

INSERT INTO stored_events_file
SELECT * FROM stored_events
WHERE event_time >= CAST('${from}' AS TIMESTAMP_LTZ(6))
ORDER BY event_time;
