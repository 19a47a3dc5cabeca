-- Grain: table, side, product and hour. Retention writes here before it deletes. From then on the
-- row stands in for the hour: whatever the table still holds of it, or gets later, is ignored.
-- An hour has the events from its start on, and the windows that end after its start.
CREATE TABLE IF NOT EXISTS expired_hours (
    table_name VARCHAR NOT NULL COMMENT 'events, counts, features or a rollup',
    side VARCHAR NOT NULL COMMENT 'demand, supply or a declared side',
    product VARCHAR NOT NULL COMMENT 'As in that table',
    hour_start TIMESTAMP(6) WITH TIME ZONE NOT NULL COMMENT 'Start of the hour',
    minutes ARRAY(
        ROW(minute_of_hour BIGINT, row_count BIGINT, late_count BIGINT, digest BIGINT)
    ) COMMENT 'What each minute held, so that staleness can still be derived'
)
COMMENT 'Bookkeeping: what retention has removed.'
WITH (
    format_version = 2,
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
