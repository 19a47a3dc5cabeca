-- Takes the windows of tiles, and stores the rows of `computed_features` for them. Its kernel
-- writes whole columns, which is many times faster than handing Iceberg's sink row after row.
-- A compiled plan would take a table in the lake's catalog for one of Iceberg's.
-- noqa: disable=PRS
CREATE TEMPORARY TABLE default_catalog.default_database.tiles_sink (
    window_end TIMESTAMP_LTZ(3),
    side STRING,
    product STRING,
    tile BIGINT,
    unknown_columns STRING,
    counts BYTES,
    ${measures.name}_totals BYTES
) WITH (
    'connector' = 'hexlake-features',
    'columns' = '${column_names}',
    'measures' = '${measure_decimals}',
    'service-area' = '${service_area}',
    'catalog-name' = 'lake',
    'catalog-database' = '${schema}',
    'catalog-table' = '${features_table}',
    'uid-suffix' = 'features-${sink_generation}',
    ${catalog_options}
);

CREATE TEMPORARY VIEW tiles_to_store AS
SELECT
    window_end,
    side,
    product,
    tile,
    ${unknown_columns} AS unknown_columns,
    counts,
    ${measures.name}_totals
FROM tile_windows;
