-- `training-set` puts some labels into the bucket as Parquet.
-- noqa: disable=PRS,LT01
CREATE TABLE hexlake_training_labels (
    label BIGINT,
    label_time TIMESTAMP(6) WITH TIME ZONE,
    cell BIGINT,
    product VARCHAR
);

ALTER TABLE hexlake_training_labels
EXECUTE add_files(location => '${location}', format => 'PARQUET');
