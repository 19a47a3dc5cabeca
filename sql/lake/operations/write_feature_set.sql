UPDATE schema_info SET feature_set = '${feature_set}';
