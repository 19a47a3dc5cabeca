-- A sink that is restored from a checkpoint first makes the commits which were pending then, unless
-- its table has them. This job has the stream's five sinks and gives them no row, so it does that
-- and ends.
SET 'execution.runtime-mode' = 'streaming';
SET 'pipeline.name' = '${job_name}';
SET 'parallelism.default' = '1';
SET 'execution.checkpointing.storage' = 'jobmanager';
SET 'table.exec.iceberg.use-v2-sink' = 'true';
SET 'table.dml-sync' = 'true';
SET 'restart-strategy.type' = 'none';

EXECUTE STATEMENT SET
BEGIN

    INSERT INTO events_sink
    SELECT * FROM events
    WHERE FALSE;

    INSERT INTO rejected_events_sink
    SELECT * FROM rejected_events
    WHERE FALSE;

    INSERT INTO counts_sink
    SELECT * FROM packed_counts
    WHERE FALSE;

    INSERT INTO features_sink
    SELECT * FROM features
    WHERE FALSE;

    INSERT INTO window_log_sink
    SELECT * FROM window_log
    WHERE FALSE;

END;
