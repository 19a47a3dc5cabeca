version: 1.0.0
uuid: 39753d6f-9fad-4ee1-9ea8-6a48f26d1553
database_uuid: 1c428cde-be38-49d6-90f1-fddf008a5260
catalog: lake
schema: "${schema}"
table_name: pipeline_health
columns:
  - {column_name: side, type: VARCHAR}
  - {column_name: complete_through, type: TIMESTAMP, is_dttm: true}
  - {column_name: freshness_seconds, type: BIGINT}
  - {column_name: stale_minutes, type: BIGINT}
  - {column_name: recent_events, type: BIGINT}
  - {column_name: recent_late, type: BIGINT}
  - {column_name: recent_filtered, type: BIGINT}
  - {column_name: recent_rejected, type: BIGINT}
metrics: []
