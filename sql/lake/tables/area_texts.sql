-- Grain: area and part. A statement cannot carry a large area whole, so it is kept in parts.
CREATE TABLE IF NOT EXISTS area_texts (
    service_area VARCHAR NOT NULL COMMENT 'Its address, as in schema_info',
    position INTEGER NOT NULL COMMENT 'The order of the parts',
    part VARCHAR NOT NULL COMMENT 'Of its well-known text'
)
COMMENT 'Bookkeeping: the service area, for the functions that run in Trino.'
WITH (
    format_version = 2,
    extra_properties = MAP_FROM_ENTRIES(ARRAY[
        ('write.metadata.delete-after-commit.enabled', 'true')
    ])
);
