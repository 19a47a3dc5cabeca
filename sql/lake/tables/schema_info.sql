-- One row, which is inserted last: a schema without it is not yet whole.
CREATE TABLE IF NOT EXISTS schema_info (
    layout_version INTEGER NOT NULL COMMENT 'Version of these tables and views',
    resolution INTEGER NOT NULL COMMENT 'H3 resolution of every cell in the schema',
    service_area VARCHAR NOT NULL COMMENT 'Address of the area as well-known text. Empty for none',
    feature_set VARCHAR COMMENT 'As JSON: the rings, windows, sides and measures'
)
COMMENT 'Bookkeeping: what holds for the whole schema.'
WITH (format_version = 2);
