version: 1.0.0
uuid: bc15812d-1d55-4f36-a892-c554ccaa004f
dataset_uuid: 01323caa-0ff3-4e88-8b89-4254fc71f674
slice_name: Hot spots
description: Where demand most exceeds supply in the newest minute, per cell and minute.
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [place, hex_id, shortage, demand, supply, lat, lng, area_name]
  order_by_cols: ['["place", true]']
  row_limit: 1000
  show_cell_bars: false
  # The names of areas stay text.
  allow_render_html: false
  column_config:
    lat: {d3NumberFormat: .4f, d3SmallNumberFormat: .4f}
    lng: {d3NumberFormat: .4f, d3SmallNumberFormat: .4f}
    demand: {d3NumberFormat: .2f, d3SmallNumberFormat: .2f}
    supply: {d3NumberFormat: .2f, d3SmallNumberFormat: .2f}
    shortage: {d3NumberFormat: .2f, d3SmallNumberFormat: .2f, showCellBars: true}
