"""`--select`: a DuckDB query between a file and its reader."""
