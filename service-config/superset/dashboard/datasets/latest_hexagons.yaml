# `cell` is left out, because a browser rounds it. `hex_id` is the same as text.
version: 1.0.0
uuid: 98599e38-74b8-481c-9484-a1c2673514ae
database_uuid: 1c428cde-be38-49d6-90f1-fddf008a5260
catalog: lake
schema: "${schema}"
table_name: latest_hexagons
columns:
  - {column_name: window_end, type: TIMESTAMP, is_dttm: true}
  - {column_name: product, type: VARCHAR}
  - {column_name: hex_id, type: VARCHAR}
  - {column_name: outline, type: VARCHAR}
  - {column_name: area_name, type: VARCHAR}
  - {column_name: demand, type: DOUBLE}
  - {column_name: supply, type: DOUBLE}
metrics:
  - {metric_name: total_demand, verbose_name: Demand, expression: SUM(demand)}
  - {metric_name: total_supply, verbose_name: Supply, expression: SUM(supply)}
