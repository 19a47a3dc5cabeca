-- Grain: bucket, run and whether it is done. dbt only appends here, and the latest row holds.
-- It notes a bucket before it touches the rollup and again afterwards, so a run that dies in
-- between leaves the bucket due.
CREATE TABLE IF NOT EXISTS rollup_log (
    bucket_minutes INTEGER NOT NULL COMMENT '15 or 60',
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    window_end TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'End of the bucket',
    revision BIGINT COMMENT 'As in bucket_status. NULL where the bucket is to have no rows',
    minute_rows BIGINT NOT NULL COMMENT 'Rows of features in the bucket',
    run_id VARCHAR NOT NULL COMMENT 'The invocation of dbt',
    is_done BOOLEAN NOT NULL COMMENT 'Whether the rollup has been written',
    logged_at TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'When this row was written'
)
COMMENT 'Bookkeeping: what each bucket of a rollup was built from.'
WITH (
    format_version = 2,
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
