-- One row for each record of the topic. A value that could not be parsed is NULL, and `problem` is
-- set where a record could not be read at all. `is_late` says that its minute was already closed.
-- `row_time` is the event time of a record that is on time, and an open minute for any other.
-- Each minute also gets a tick as it closes: a row that has nothing but `row_time`, and the problem
-- `lost` if Kafka deleted records that may have been of that minute before they were read.
-- Events from the lake that refill the windows have no source, and their digest as `position`.
CREATE TEMPORARY TABLE `${side}_topic` (
    `source` STRING,
    `position` BIGINT,
    received_at TIMESTAMP_LTZ(3),
    event_time TIMESTAMP_LTZ(6),
    lat DOUBLE,
    lng DOUBLE,
    actor_id STRING,
    product STRING,
    problem STRING,
    payload STRING,
    is_late BOOLEAN,
    row_time TIMESTAMP_LTZ(3),
    ${measures.name}_value DECIMAL(13, ${measures.decimals}),
    WATERMARK FOR row_time AS SOURCE_WATERMARK()
) WITH (
    'connector' = 'hexlake-kafka',
    'topic' = '${topic}',
    'properties.bootstrap.servers' = '${kafka_servers}',
    ${kafka_options},
    'field.time' = '${time_field}',
    'field.lat' = '${lat_field}',
    'field.lng' = '${lng_field}',
    'field.actor' = '${actor_field}',
    'field.product' = '${product_field}',
    'measure.${measure_fields.name}_value.field' = '${measure_fields.field}',
    'measure.${measure_fields.name}_value.equals' = '${measure_fields.equals}',
    'timezone' = '${timezone}',
    'clock' = '${clock}',
    'allowed-lateness' = '${allowed_lateness_ms} ms',
    'idle-time' = '${idle_time_ms} ms',
    'start-offsets' = '${start_offsets}',
    'closed-before' = '${closed_before_ms}',
    'stored-events' = '${stored_events}'
);

-- A record that cannot be read is kept, so that it is rejected instead of vanishing.
CREATE TEMPORARY VIEW records AS
SELECT
    topic.*,
    CAST('${side}' AS STRING) AS side,
    CASE
        WHEN `position` IS NULL THEN 'tick'
        WHEN `source` IS NULL THEN 'stored'
        WHEN problem IS NOT NULL THEN 'kept'
        WHEN (
            ${filter}
        ) THEN 'kept'
        ELSE 'filtered'
    END AS kind
FROM `${side}_topic` AS topic;
