version: 1.0.0
uuid: a37cf4dd-06e5-4d93-88b8-d1259f285a5e
database_uuid: 1c428cde-be38-49d6-90f1-fddf008a5260
catalog: lake
schema: "${schema}"
table_name: recent_totals
columns:
  - {column_name: window_end, type: TIMESTAMP, is_dttm: true}
  - {column_name: product, type: VARCHAR}
  - {column_name: demand, type: BIGINT}
  - {column_name: supply, type: BIGINT}
metrics:
  - {metric_name: total_demand, verbose_name: Demand, expression: SUM(demand)}
  - {metric_name: total_supply, verbose_name: Supply, expression: SUM(supply)}
