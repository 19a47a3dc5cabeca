version: 1.0.0
uuid: 600abbbd-664f-4f21-8c02-4e23c06b71a1
dataset_uuid: a37cf4dd-06e5-4d93-88b8-d1259f285a5e
slice_name: Demand and supply over time
description: The counts of each minute in all cells. The line breaks where a minute is not known.
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: window_end
  x_axis_title: UTC
  x_axis_title_margin: 30
  x_axis_time_format: "%H:%M"
  tooltipTimeFormat: "%Y-%m-%d %H:%M"
  metrics: [total_demand, total_supply]
  y_axis_title: Counted in a minute
  y_axis_title_margin: 40
  y_axis_title_position: Left
  show_legend: true
  rich_tooltip: true
  row_limit: 10000
