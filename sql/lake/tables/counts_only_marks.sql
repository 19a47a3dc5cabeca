-- Grain: side, hour and load. The hour is that of a partition of `features`.
CREATE TABLE IF NOT EXISTS counts_only_marks (
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    hour_start TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'The end of its first window',
    load_id VARCHAR NOT NULL COMMENT 'As in loads'
)
COMMENT 'Bookkeeping: the hours that a load with --counts-only has left without feature rows.'
WITH (
    format_version = 2,
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
