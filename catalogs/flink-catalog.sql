-- The lake, as Flink sees it. The name must equal Trino's iceberg.jdbc-catalog.catalog-name.
-- No secret is in here: Flink's processes find the catalog's password through PGPASSFILE, and the
-- storage keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
CREATE CATALOG lake WITH (  -- noqa: PRS
    'type' = 'iceberg',
    'catalog-impl' = 'org.apache.iceberg.jdbc.JdbcCatalog',
    'uri' = '${catalog_uri}',
    'jdbc.user' = '${catalog_user}',
    'jdbc.schema-version' = 'V1',
    -- Connect again after PostgreSQL has been restarted, or has closed an idle connection.
    'retryable_status_codes' = '57P01,57P02,57P03,57P05',
    'warehouse' = '${warehouse}',
    'io-impl' = 'org.apache.iceberg.aws.s3.S3FileIO',
    's3.endpoint' = '${s3_endpoint}',
    's3.path-style-access' = 'true',
    'client.region' = '${s3_region}',
    -- Trino writes to these tables too, so a session must not keep an old snapshot.
    'cache-enabled' = 'false'
);
