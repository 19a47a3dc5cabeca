-- One commit replaces every hour that receives rows, so the period must begin on the hour.
-- The table is `features`, except when `hexlake verify` recomputes rows to compare.
INSERT OVERWRITE ${features_table}  -- noqa: PRS
SELECT *
FROM computed_features
WHERE
    window_end >= CAST('${from}' AS TIMESTAMP_LTZ(6))
    AND window_end < CAST('${to}' AS TIMESTAMP_LTZ(6));
