unit_tests:
  - name: any_pairs_with_every_product_and_an_unknown_side_is_not_zero
    model: cell_balance
    overrides: &one_feature
      vars: {balance_feature: ring0_1min}
      macros:
        feature_set: {rings: [1, 4], windows: [5, 60], sides: [demand, supply], measures: [], unknown: []}
    given: &three_minutes
      # As SQL, because the schema need not have this column.
      - input: source('lake', 'features')
        format: sql
        rows: |
          SELECT * FROM (VALUES
              (TIMESTAMP '2024-03-01 10:01:00 UTC', 'demand', 'car', 617700169958293503, REAL '6'),
              (TIMESTAMP '2024-03-01 10:01:00 UTC', 'demand', 'van', 617700169958031359, REAL '1'),
              (TIMESTAMP '2024-03-01 10:01:00 UTC', 'supply', 'any', 617700169958293503, REAL '4'),
              (TIMESTAMP '2024-03-01 10:01:00 UTC', 'others', 'bus', 617700169958293503, REAL '7'),
              (TIMESTAMP '2024-03-01 10:02:00 UTC', 'demand', 'car', 617700169958293503, REAL '3'),
              (TIMESTAMP '2024-03-01 10:03:00 UTC', 'demand', 'car', 617700169958293503, REAL '9')
          ) AS given (window_end, side, product, cell, ring1_5min)
      - input: ref('known_minutes')
        format: csv
        rows: |
          side,window_end
          demand,2024-03-01 10:01:00 UTC
          supply,2024-03-01 10:01:00 UTC
          demand,2024-03-01 10:02:00 UTC
      - input: ref('sides')
        rows:
          - {side: demand, has_only_any: false}
          - {side: supply, has_only_any: true}
      - input: source('lake', 'area_names')
        rows:
          - {position: 2, name: West, polygon: "POLYGON ((-130 30, -90 30, -90 50, -130 50, -130 30))"}
          - {position: 1, name: Bay, polygon: "POLYGON ((-123 37, -122 37, -122 38, -123 38, -123 37))"}
    expect:
      rows:
        - {product: car, hex_id: 8928308280fffff, area_name: Bay, demand: 6, supply: 4, ratio: 1.5}
        - {product: van, hex_id: 8928308280fffff, area_name: Bay, demand: 0, supply: 4, ratio: 0}
        - {product: van, hex_id: 8928308280bffff, area_name: Bay, demand: 1, supply: 0, ratio: null}
        - {product: car, hex_id: 8928308280fffff, area_name: Bay, demand: 3, supply: null, ratio: null}

  - name: the_latest_minute_is_the_newest_of_both_sides
    model: latest_minute
    overrides: *one_feature
    given: *three_minutes
    expect:
      rows:
        - {product: car, hex_id: 8928308280fffff, area_name: Bay, demand: 6, supply: 4, ratio: 1.5}
        - {product: van, hex_id: 8928308280fffff, area_name: Bay, demand: 0, supply: 4, ratio: 0}
        - {product: van, hex_id: 8928308280bffff, area_name: Bay, demand: 1, supply: 0, ratio: null}

  - name: totals_pair_any_with_every_product_and_end_with_the_newest_minute
    model: recent_totals
    given:
      - input: source('lake', 'counts')
        format: csv
        rows: |
          window_end,side,product,count
          2024-02-29 10:02:00 UTC,demand,bus,9
          2024-03-01 10:01:00 UTC,demand,car,2
          2024-03-01 10:01:00 UTC,demand,car,3
          2024-03-01 10:01:00 UTC,supply,any,4
          2024-03-01 10:02:00 UTC,demand,van,1
      - input: ref('known_minutes')
        format: csv
        rows: |
          side,window_end
          demand,2024-02-29 10:02:00 UTC
          demand,2024-03-01 10:01:00 UTC
          supply,2024-03-01 10:01:00 UTC
          demand,2024-03-01 10:02:00 UTC
    expect:
      rows:
        - {product: car, demand: 5, supply: 4}
        - {product: van, demand: 0, supply: 4}
        - {product: car, demand: 0, supply: null}
        - {product: van, demand: 1, supply: null}

  - name: a_district_has_one_hot_spot
    model: hot_spots
    given:
      - input: ref('latest_minute')
        format: csv
        rows: |
          product,cell,demand,supply
          car,617700169958293503,6,4
          car,617700169958031359,9,4
          car,617733123812622335,1,0
          van,617700169958293503,1,2
    expect:
      format: csv
      rows: |
        place,cell,shortage
        1,617700169958031359,5
        2,617733123812622335,1

  - name: products_share_a_tables_bytes_by_their_rows
    model: top_writers
    given:
      - input: source('lake', 'events')
        rows: [{product: car, cell: 1}, {product: car, cell: 1}, {product: van, cell: 1}]
      - input: source('lake', 'features')
        rows: [{product: van}]
      - {input: "source('lake', 'rejected_events')", rows: []}
      - {input: ref('features_15min'), rows: []}
      - {input: ref('features_hourly'), rows: []}
      - input: ref('table_bytes')
        rows: [{table_name: events, bytes: 300}, {table_name: features, bytes: 500}]
    expect:
      format: csv
      rows: |
        product,events,cells,bytes,events_rank,bytes_rank
        car,2,1,200,1,2
        van,1,1,600,2,1
