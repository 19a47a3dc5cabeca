-- What every session of the short-query gateway begins with.
-- noqa: disable=PRS
LOAD MODULE hexlake;

-- The options of catalogs/flink-catalog.sql, with connections and small files that each process
-- shares among jobs, and without the filters that Iceberg would misread. Of two options with one
-- name, the later holds.
CREATE CATALOG lake WITH (
    ${catalog_options},
    'type' = 'iceberg-exact',
    'catalog-impl' = '${shared_catalog_class}',
    's3.client-factory-impl' = 'io.hexlake.queries.iceberg.SharedS3Clients',
    'io-impl' = 'io.hexlake.queries.iceberg.KeptFiles'
);

USE CATALOG lake;
