SET 'execution.runtime-mode' = 'streaming';
SET 'pipeline.name' = '${job_name}';
SET 'parallelism.default' = '1';
SET 'restart-strategy.type' = 'none';

-- Exactly once would hold the rows back until a checkpoint.
SET 'execution.checkpointing.mode' = 'AT_LEAST_ONCE';
