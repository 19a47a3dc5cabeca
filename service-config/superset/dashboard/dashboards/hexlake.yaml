version: 1.0.0
uuid: 575eea5c-eba8-4639-bc3c-e9f7a9cbccbd
dashboard_title: "Hexlake: ${schema}"
slug: hexlake-${schema}
published: true
metadata:
  refresh_frequency: 60
  cross_filters_enabled: false
  label_colors: {total_demand: "#e35f1c", total_supply: "#3480bd"}
  native_filter_configuration:
    # Exactly one product, because a side with only `any` is repeated for each of them.
    - id: NATIVE_FILTER-product
      name: Product
      type: NATIVE_FILTER
      filterType: filter_select
      targets:
        - {datasetUuid: a37cf4dd-06e5-4d93-88b8-d1259f285a5e, column: {name: product}}
      sortMetric: total_demand
      requiredFirst: true
      controlValues:
        multiSelect: false
        enableEmptyFilter: true
        defaultToFirstItem: true
        sortAscending: false
        creatable: false
      defaultDataMask: {extraFormData: {}, filterState: {}}
      cascadeParentIds: []
      scope: {rootPath: [ROOT_ID], excluded: [4]}
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID: {id: ROOT_ID, type: ROOT, children: [GRID_ID]}
  GRID_ID: {id: GRID_ID, type: GRID, children: [ROW-now, ROW-time, ROW-health]}
  ROW-now:
    id: ROW-now
    type: ROW
    children: [CHART-hexagons, CHART-hot-spots]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-hexagons:
    id: CHART-hexagons
    type: CHART
    children: []
    meta: {chartId: 2, uuid: d445054b-8100-42da-9ba8-8e92d79798b1, width: 6, height: 52}
  CHART-hot-spots:
    id: CHART-hot-spots
    type: CHART
    children: []
    meta: {chartId: 3, uuid: bc15812d-1d55-4f36-a892-c554ccaa004f, width: 6, height: 52}
  ROW-time:
    id: ROW-time
    type: ROW
    children: [CHART-over-time]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-over-time:
    id: CHART-over-time
    type: CHART
    children: []
    meta: {chartId: 1, uuid: 600abbbd-664f-4f21-8c02-4e23c06b71a1, width: 12, height: 38}
  ROW-health:
    id: ROW-health
    type: ROW
    children: [CHART-health]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-health:
    id: CHART-health
    type: CHART
    children: []
    meta: {chartId: 4, uuid: a7c4a990-4244-46f7-b5e6-68a07ae06dc8, width: 12, height: 22}
