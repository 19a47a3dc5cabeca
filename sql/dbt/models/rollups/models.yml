models:
  - name: features_15min
    description: >-
      Grain: complete quarter hour, side, product and cell. A minute without a row counts as zero, and
      a row whose values would all be zero is left out.
    data_tests: &rollup_tests
      - grain: &grain
          arguments: {key: [window_end, side, product, cell], newest: window_end}
      - means_within_maxima
    # The values follow from the feature set. macros/rollup_columns.sql describes them.
    columns: &rollup_columns
      - &window_end
        name: window_end
        data_type: TIMESTAMP(6) WITH TIME ZONE
        description: End of the period, exclusive
      - &side {name: side, data_type: VARCHAR, description: "demand, supply or a declared side"}
      - &product {name: product, data_type: VARCHAR, description: Products are counted apart}
      - &cell {name: cell, data_type: BIGINT, description: H3 cell}

  - name: features_hourly
    description: >-
      Grain: complete hour, side, product and cell. A minute without a row counts as zero, and a row
      whose values would all be zero is left out.
    data_tests: *rollup_tests
    columns: *rollup_columns

  - name: features_history
    description: >-
      Grain: period, side, product and cell. Each period comes from the finest tier that still has it.
      Filter on window_end to read only the partitions needed.
    data_tests:
      - grain: *grain
    columns:
      - {name: grain, description: "minute, 15min or hourly"}
      - {name: grain_minutes, description: Length of the period. Weigh means by it}
      - *window_end
      - *side
      - *product
      - *cell
