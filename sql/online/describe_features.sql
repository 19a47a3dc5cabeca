DELETE FROM feature_set;

INSERT INTO feature_set
SELECT * FROM JSONB_POPULATE_RECORD(NULL::FEATURE_SET, '${description}');

DELETE FROM unknown_values;

INSERT INTO unknown_values
SELECT * FROM JSONB_POPULATE_RECORDSET(NULL::UNKNOWN_VALUES, '${unknown_values}');
