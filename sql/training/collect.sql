-- Runs a query on the labels of stage.sql. `training-set` then reads the result's files.
-- noqa: disable=PRS,LT01,ST03
DROP TABLE IF EXISTS hexlake_training_rows;

CREATE TABLE hexlake_training_rows
WITH (extra_properties = MAP(ARRAY['write.metadata.metrics.default'], ARRAY['none'])) AS
WITH labels AS (
    SELECT
        *,
        -- A target is the feature at the end of its window, which lies after the label.
        IF(
            ${minutes_ahead} = 0,
            ${delay_seconds},
            -60 * (${minutes_ahead} + IF(label_time = DATE_TRUNC('minute', label_time), 0, 1))
        ) AS delay_seconds
    FROM hexlake_training_labels
)

SELECT ${selected} FROM (
    ${query}
);

SELECT
    file_path,
    record_count
FROM "hexlake_training_rows$files";
