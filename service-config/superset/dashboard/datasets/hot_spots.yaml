# `cell` is left out, because a browser rounds it. `hex_id` is the same as text.
version: 1.0.0
uuid: 01323caa-0ff3-4e88-8b89-4254fc71f674
database_uuid: 1c428cde-be38-49d6-90f1-fddf008a5260
catalog: lake
schema: "${schema}"
table_name: hot_spots
columns:
  - {column_name: place, type: BIGINT}
  - {column_name: window_end, type: TIMESTAMP, is_dttm: true}
  - {column_name: product, type: VARCHAR}
  - {column_name: hex_id, type: VARCHAR}
  - {column_name: lat, type: DOUBLE}
  - {column_name: lng, type: DOUBLE}
  - {column_name: area_name, type: VARCHAR}
  - {column_name: demand, type: DOUBLE}
  - {column_name: supply, type: DOUBLE}
  - {column_name: shortage, type: DOUBLE}
metrics: []
