-- Grain: side, minute and revision. Writers only append here, and the highest revision holds.
-- A batch run notes its windows before it touches `features`, and again with their row counts
-- afterwards, so a run that dies in between leaves them stale. A minute of which Kafka may
-- have lost records has one more row, whose writer is `loss` and whose revision is 0.
CREATE TABLE IF NOT EXISTS window_log (
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    window_end TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'As in features',
    revision BIGINT NOT NULL COMMENT 'Grows from run to run',
    writer VARCHAR NOT NULL COMMENT 'batch, stream or loss',
    digest BIGINT NOT NULL COMMENT 'Sum of the fingerprints of the events that the writer saw',
    service_area VARCHAR NOT NULL COMMENT 'The area that the writer used, as in schema_info',
    row_count BIGINT COMMENT 'Rows in features. NULL until they are written',
    filtered_count BIGINT COMMENT 'Records that the filter of a stream left out in this minute'
)
COMMENT 'Bookkeeping: what the features of each minute were computed from.'
WITH (
    format_version = 2,
    partitioning = ARRAY['month(window_end)'],
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        -- A checkpoint that has no rows makes no snapshot.
        ('flink.max-continuous-empty-commits', '2147483647'),
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
