-- Grain: minute, side and product. The view `counts` shows it unpacked.
-- Each side's minute has one more row, without a product, which says what it was counted from.
CREATE TABLE IF NOT EXISTS packed_counts (
    window_end TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'The end of the minute',
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    product VARCHAR COMMENT 'As in events',
    packs MAP (VARCHAR, VARBINARY) COMMENT 'The counts under *, and the totals of each measure',
    digest BIGINT COMMENT 'Without a product: the sum of the fingerprints of the events',
    basis VARCHAR COMMENT 'Without a product: the service area and the measures'
)
COMMENT 'The counts of each minute, about three bytes to a cell.'
WITH (
    format_version = 2,
    partitioning = ARRAY['month(window_end)'],
    -- Only compaction sorts.
    sorted_by = ARRAY['window_end'],
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        -- A recount does not fail because a stream has committed meanwhile.
        ('write.delete.isolation-level', 'snapshot'),
        -- A checkpoint that has no rows makes no snapshot.
        ('flink.max-continuous-empty-commits', '2147483647'),
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
