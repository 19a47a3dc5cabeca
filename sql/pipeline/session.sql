-- Minutes and hours are those of UTC, whatever zone the client is in.
SET 'table.local-time-zone' = 'UTC';

-- The h3_ and hexlake_ functions.
-- noqa: disable=PRS
LOAD MODULE hexlake;

USE `lake`.`${schema}`;
