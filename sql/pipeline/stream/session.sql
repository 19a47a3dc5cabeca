-- Checkpoints, watermarks and buffers are set in gateway-config/streaming/config.yaml.
SET 'execution.runtime-mode' = 'streaming';
SET 'pipeline.name' = '${job_name}';
SET 'parallelism.default' = '${parallelism}';
SET 'state.backend.type' = '${state_backend}';
SET 'execution.checkpointing.dir' = '${checkpoints}';
SET 'execution.checkpointing.externalized-checkpoint-retention' = 'RETAIN_ON_CANCELLATION';

-- Views that feed several tables are planned once, so each topic is read once.
SET 'table.optimizer.reuse-optimize-block-with-digest-enabled' = 'true';

-- Only this sink of Iceberg's gives its operators ids that survive an edit of the SQL.
SET 'table.exec.iceberg.use-v2-sink' = 'true';
