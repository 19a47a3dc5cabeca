-- Grain: side, source and position. This table is the truth that features are computed from.
CREATE TABLE IF NOT EXISTS events (
    event_time TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'When the event happened',
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    product VARCHAR NOT NULL COMMENT 'any, where the record named none',
    actor_id VARCHAR COMMENT 'Who sent the event. An actor counts once per minute',
    lat DOUBLE NOT NULL COMMENT 'Latitude in degrees',
    lng DOUBLE NOT NULL COMMENT 'Longitude in degrees',
    cell BIGINT NOT NULL COMMENT 'H3 cell, at the resolution in schema_info',
    source VARCHAR NOT NULL COMMENT 'A hash of the file, or the topic and partition',
    position BIGINT NOT NULL COMMENT 'Line, row or offset within the source',
    ingested_at TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'When the event was stored',
    is_late BOOLEAN NOT NULL COMMENT 'Whether a stream had already closed its minute',
    fingerprint INTEGER COMMENT 'Hash of what its features depend on, to find stale ones',
    "${measures.name}" DECIMAL(13, ${measures.decimals}) COMMENT 'A measure, or NULL'
)
COMMENT 'Every accepted event.'
WITH (
    format_version = 2,
    partitioning = ARRAY['day(event_time)', 'side'],
    -- Not sorted: events come about in order of time, which is how a recount reads them.
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        -- A load has a file open for each of its days, and each buffers one row group.
        ('write.parquet.row-group-size-bytes', '16777216'),
        -- Coordinates hardly compress at any level.
        ('write.parquet.compression-level', '1'),
        -- These hardly repeat, so a dictionary would be built only to be dropped.
        ('write.parquet.dict-encoding-enabled.column.event_time', 'false'),
        ('write.parquet.dict-encoding-enabled.column.lat', 'false'),
        ('write.parquet.dict-encoding-enabled.column.lng', 'false'),
        ('write.parquet.dict-encoding-enabled.column.position', 'false'),
        ('write.parquet.dict-encoding-enabled.column.fingerprint', 'false'),
        ('write.metadata.metrics.column.source', 'full'),
        -- A delete does not fail because a stream has committed meanwhile.
        ('write.delete.isolation-level', 'snapshot'),
        -- A checkpoint that has no rows makes no snapshot.
        ('flink.max-continuous-empty-commits', '2147483647'),
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
