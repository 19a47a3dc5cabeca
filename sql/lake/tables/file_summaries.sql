-- Grain: table and file, though a row may repeat. A file never changes, so what it holds is read
-- once. Rows here only save time: without them, every answer is the same.
CREATE TABLE IF NOT EXISTS file_summaries (
    table_name VARCHAR NOT NULL COMMENT 'The table that has the file',
    file_key BIGINT NOT NULL COMMENT 'A hash of its path, and of the deletions that may touch it',
    minutes ARRAY(
        ROW(
            side VARCHAR,
            product VARCHAR,
            origin VARCHAR,
            minute_start TIMESTAMP(6) WITH TIME ZONE,
            row_count BIGINT,
            late_count BIGINT,
            digest BIGINT,
            value_counts ARRAY(BIGINT)
        )
    ) COMMENT 'Its rows by minute. The origin is the source of a file, or kafka'
)
COMMENT 'Bookkeeping: what the files of the large tables hold.'
WITH (
    format_version = 2,
    partitioning = ARRAY['table_name'],
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
