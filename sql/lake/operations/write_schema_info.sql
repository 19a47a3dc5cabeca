MERGE INTO schema_info
USING (VALUES (1)) AS one (row_number) ON TRUE
WHEN MATCHED
THEN UPDATE SET resolution = ${resolution}, service_area = '${service_area}'
WHEN NOT MATCHED
THEN INSERT VALUES (${layout_version}, ${resolution}, '${service_area}', '${feature_set}');
