-- Grain: side, source and position.
CREATE TABLE IF NOT EXISTS rejected_events (
    rejected_at TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'When the record was stored',
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    source VARCHAR NOT NULL COMMENT 'A hash of the file, or the topic and partition',
    position BIGINT NOT NULL COMMENT 'Line, row or offset within the source',
    reason VARCHAR NOT NULL COMMENT 'Why the record is no event',
    payload VARCHAR COMMENT 'The record as it was read, cut at 64 KiB',
    product VARCHAR COMMENT 'any, where none could be read. It decides how long the record is kept',
    actor_id VARCHAR COMMENT 'Who sent the record, where that could be read'
)
COMMENT 'Every record that was read and is no event.'
WITH (
    format_version = 2,
    partitioning = ARRAY['day(rejected_at)'],
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        ('write.metadata.metrics.column.source', 'full'),
        ('write.metadata.metrics.column.payload', 'none'),
        -- A delete does not fail because a stream has committed meanwhile.
        ('write.delete.isolation-level', 'snapshot'),
        -- A checkpoint that has no rows makes no snapshot.
        ('flink.max-continuous-empty-commits', '2147483647'),
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
