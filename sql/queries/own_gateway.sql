-- How a query's session begins on a gateway of your own, after catalogs/flink-catalog.sql.
SET 'execution.runtime-mode' = 'batch';
SET 'table.local-time-zone' = 'UTC';
SET 'table.dml-sync' = 'true';
SET 'restart-strategy.type' = 'none';

-- Flink fails when it merges two scans of an Iceberg table that read different columns.
SET 'table.optimizer.reuse-source-enabled' = 'false';

-- noqa: disable=PRS
LOAD MODULE hexlake;

-- The same catalog, without the filters that Iceberg would misread.
DROP CATALOG lake;
CREATE CATALOG lake WITH (${catalog_options}, 'type' = 'iceberg-exact');
USE CATALOG lake;
