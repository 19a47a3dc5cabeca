-- Minutes and hours are those of UTC, whatever zone the client is in.
SET 'table.local-time-zone' = 'UTC';

-- Flink cuts longer generated methods into pieces, and turns their variables into fields, which
-- slows a wide projection. Stock: 4000.
SET 'table.generated-code.max-length' = '30000';

-- The h3_ and hexlake_ functions.
-- noqa: disable=PRS
LOAD MODULE hexlake;

USE `lake`.`${schema}`;
