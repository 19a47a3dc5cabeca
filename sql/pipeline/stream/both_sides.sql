-- A line that names `sides` is repeated whole, so it must not be broken.
-- noqa: disable=LT14
USE `lake`.`${schema}`;

-- For a project's own inserts.
CREATE TEMPORARY VIEW kept_records AS
SELECT * FROM default_catalog.`${sides.name}`.checked_records WHERE kind = 'kept';

-- Rows are serialised to cross a union. So the sides meet here, before each row becomes thousands,
-- and the features go from their function straight into the sink.
CREATE TEMPORARY VIEW all_tile_windows AS
SELECT * FROM default_catalog.`${sides.name}`.tile_windows;

-- Stored events that refill the windows also make some that were written before. The test of
-- `counts`, which is never NULL, keeps Flink from moving the filter into the windows.
CREATE TEMPORARY VIEW tile_windows AS
SELECT * FROM all_tile_windows
WHERE
    counts IS NULL
    OR (side = '${closed.side}' AND window_end > CAST('${closed.time}' AS TIMESTAMP_LTZ(3)));
