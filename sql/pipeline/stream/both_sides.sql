USE `lake`.`${schema}`;

CREATE TEMPORARY VIEW kept_records AS
SELECT * FROM default_catalog.demand.checked_records
WHERE kind = 'kept'
UNION ALL
SELECT * FROM default_catalog.supply.checked_records
WHERE kind = 'kept';

-- Rows are serialised to cross a union. So the sides meet here, before each row becomes thousands,
-- and the features go from their function straight into the sink.
CREATE TEMPORARY VIEW tile_windows AS
SELECT * FROM default_catalog.demand.tile_windows
UNION ALL
SELECT * FROM default_catalog.supply.tile_windows;
