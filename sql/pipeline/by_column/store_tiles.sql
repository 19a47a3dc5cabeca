-- As batch/store_features.sql.
INSERT OVERWRITE default_catalog.default_database.tiles_sink  -- noqa: PRS
SELECT *
FROM tiles_to_store
WHERE
    window_end >= CAST('${from}' AS TIMESTAMP_LTZ(3))
    AND window_end < CAST('${to}' AS TIMESTAMP_LTZ(3));
