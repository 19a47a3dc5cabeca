version: 1.0.0
uuid: a7c4a990-4244-46f7-b5e6-68a07ae06dc8
dataset_uuid: 39753d6f-9fad-4ee1-9ea8-6a48f26d1553
slice_name: The pipeline's health
description: Times are in UTC, and recent means the last hour.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns:
    - side
    - complete_through
    - freshness_seconds
    - stale_minutes
    - recent_events
    - recent_late
    - recent_filtered
    - recent_rejected
  order_by_cols: ['["side", true]']
  row_limit: 100
  show_cell_bars: false
  table_timestamp_format: "%Y-%m-%d %H:%M"
