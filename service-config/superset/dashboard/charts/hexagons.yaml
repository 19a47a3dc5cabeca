version: 1.0.0
uuid: d445054b-8100-42da-9ba8-8e92d79798b1
dataset_uuid: 98599e38-74b8-481c-9484-a1c2673514ae
slice_name: Demand in the newest minute
description: Per cell and minute. Superset draws up to 100,000 hexagons.
viz_type: deck_polygon
params:
  viz_type: deck_polygon
  line_column: outline
  line_type: json
  metric: total_demand
  adhoc_filters:
    - {clause: WHERE, expressionType: SIMPLE, subject: demand, operator: ">", comparator: 0}
  tooltip_contents: [hex_id]
  row_limit: 100000
  autozoom: true
  viewport: {latitude: 0, longitude: 0, zoom: 1, bearing: 0, pitch: 0}
  mapbox_style: https://tile.openstreetmap.org/{z}/{x}/{y}.png
  color_scheme_type: linear_palette
  linear_color_scheme: oranges
  num_buckets: 7
  opacity: 80
  filled: true
  stroked: false
  extruded: false
  point_radius_fixed: {type: fix, value: 0}
  legend_position: bl
  legend_format: .2f
