-- Grain: load and period. A load is one file's content on one side. It has several rows if
-- several periods of the file were loaded.
CREATE TABLE IF NOT EXISTS loads (
    load_id VARCHAR NOT NULL COMMENT 'What hexlake unload takes',
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    source VARCHAR NOT NULL COMMENT 'As in events',
    file_name VARCHAR NOT NULL COMMENT 'The file, as it was named on the command line',
    mapping VARCHAR NOT NULL COMMENT 'The columns and time zone that it was read with, as JSON',
    period_from TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT '--from, or the year 1970',
    period_to TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT '--to, or the year 9999',
    first_event TIMESTAMP(6) WITH TIME ZONE COMMENT 'Start of the span. NULL without events',
    last_event TIMESTAMP(6) WITH TIME ZONE COMMENT 'End of the span. NULL without events',
    state VARCHAR NOT NULL COMMENT 'loading, loaded or unloading',
    started_at TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'When the load began',
    gaps ARRAY(
        ROW(event_before TIMESTAMP(6) WITH TIME ZONE, event_after TIMESTAMP(6) WITH TIME ZONE)
    ) COMMENT 'Where the span has no event for more than 168 hours. NULL for nowhere'
)
COMMENT 'Bookkeeping: the files that were loaded.'
WITH (
    format_version = 2,
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
