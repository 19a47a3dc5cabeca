-- Grain: minute, side, product and cell. A row exists exactly where the largest ring and the
-- longest window hold a count. `hexlake features` lists the columns, which follow from the feature
-- set.
CREATE TABLE IF NOT EXISTS features (
    window_end TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'End of the windows, exclusive',
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    product VARCHAR NOT NULL COMMENT 'Products are counted apart',
    cell BIGINT NOT NULL COMMENT 'H3 cell',
    ${columns.name} ${columns.type} COMMENT '${columns.meaning}'
)
COMMENT 'Ring and window features per cell and minute. No row means zeros, and NULL means.'
WITH (
    format_version = 2,
    partitioning = ARRAY['hour(window_end)', 'side'],
    -- Compaction sorts so, and batch runs do within each block of rows.
    sorted_by = ARRAY['cell', 'product', 'window_end'],
    extra_properties = MAP_CONCAT(MAP_FROM_ENTRIES(ARRAY[
        -- A batch run has a file open for each of its hours, and each buffers one row group.
        ('write.parquet.row-group-size-bytes', '16777216'),
        ('write.parquet.compression-level', '1'),
        -- One page to a row group keeps the dictionaries small enough for the CPU's cache.
        ('write.parquet.page-row-limit', '100000'),
        -- Cells come in ascending runs, which compress as well without the cost of a dictionary.
        ('write.parquet.dict-encoding-enabled.column.cell', 'false'),
        -- Queries skip files by their keys, never by a feature.
        ('write.metadata.metrics.default', 'none'),
        ('write.metadata.metrics.column.window_end', 'full'),
        ('write.metadata.metrics.column.side', 'full'),
        ('write.metadata.metrics.column.product', 'truncate(64)'),
        ('write.metadata.metrics.column.cell', 'full'),
        -- A delete does not fail because a stream has committed meanwhile.
        ('write.delete.isolation-level', 'snapshot'),
        -- A checkpoint that has no rows makes no snapshot.
        ('flink.max-continuous-empty-commits', '2147483647'),
        ('write.metadata.delete-after-commit.enabled', 'true')
    ]), SPLIT_TO_MAP(
        -- Nor do they skip pages by a feature, so Parquet need not keep statistics of them.
        REGEXP_REPLACE('${column_names}', '\w+', 'write.parquet.stats-enabled.column.$0=false'),
        ',', '='
    ), SPLIT_TO_MAP(
        -- Sums and means hardly repeat, and leave a row group too few rows for dictionaries to pay.
        REGEXP_REPLACE(
            '${column_names}', '\w+',
            'write.parquet.dict-encoding-enabled.column.$0='
            || IF('${measure_decimals}' = '', 'true', 'false')
        ),
        ',', '='
    ))
);
