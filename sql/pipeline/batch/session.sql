SET 'execution.runtime-mode' = 'batch';
SET 'pipeline.name' = '${job_name}';

-- An INSERT returns only once it is committed.
SET 'table.dml-sync' = 'true';

-- A failed run is completed by running it again, which first looks at what is stored.
SET 'restart-strategy.type' = 'none';

-- Flink sizes a batch stage by its input, but the last stage writes a thousand rows for each that
-- it reads. So every stage gets the same parallelism, Iceberg's scans too.
SET 'table.exec.resource.default-parallelism' = '${parallelism}';
SET 'execution.batch.adaptive.auto-parallelism.enabled' = 'false';
SET 'table.exec.iceberg.infer-source-parallelism' = 'false';

-- Flink fails when it merges two scans of an Iceberg table that read different columns.
SET 'table.optimizer.reuse-source-enabled' = 'false';
