# The tests declare their own features. Their rows are SQL, because the schema may have other columns.
unit_tests:
  - name: a_missing_minute_is_zero_and_a_bucket_ends_with_its_last_window
    model: features_15min
    overrides: &two_rings
      macros:
        feature_set: {rings: [0, 2], windows: [1], sides: [demand], measures: [], unknown: []}
    given:
      - &features
        input: source('lake', 'features')
        format: sql
        rows: |
          SELECT * FROM (VALUES
              (TIMESTAMP '2024-03-01 10:01:00 UTC', 'demand', 'any', 1, REAL '9', REAL '1.5'),
              (TIMESTAMP '2024-03-01 10:15:00 UTC', 'demand', 'any', 1, REAL '21', REAL '6'),
              (TIMESTAMP '2024-03-01 10:16:00 UTC', 'demand', 'any', 1, REAL '0', REAL '7.5'),
              (TIMESTAMP '2024-03-01 10:31:00 UTC', 'demand', 'any', 1, REAL '0', REAL '0'),
              (TIMESTAMP '2024-03-01 11:00:00 UTC', 'demand', 'van', 1, REAL '15', REAL '15')
          ) AS given (window_end, side, product, cell, ring0_1min, ring2_1min)
    expect:
      format: csv
      rows: |
        window_end,product,ring0_mean,ring0_max,ring2_mean,ring2_max
        2024-03-01 10:15:00 UTC,any,2,21,0.5,6
        2024-03-01 10:30:00 UTC,any,0,0,0.5,7.5
        2024-03-01 11:00:00 UTC,van,1,15,1,15

  - name: an_hour_has_sixty_minutes
    model: features_hourly
    overrides: *two_rings
    given: [*features]
    expect:
      format: csv
      rows: |
        window_end,product,ring0_mean,ring0_max,ring2_mean,ring2_max
        2024-03-01 11:00:00 UTC,any,0.5,21,0.25,7.5
        2024-03-01 11:00:00 UTC,van,0.25,15,0.25,15

  - name: a_mean_is_weighted_by_its_counts_and_a_partly_unknown_bucket_has_none
    model: features_15min
    overrides:
      macros:
        feature_set:
          rings: [0]
          windows: [5]
          sides: [demand]
          measures: [{name: fare}]
          # The minute that ends at 10:16.
          unknown:
            - {side: demand, names: [fare_sum_ring0_1min], after_minute: 28488135, through_minute: 28488136}
    given:
      - input: source('lake', 'features')
        format: sql
        rows: |
          SELECT * FROM (VALUES
              (TIMESTAMP '2024-03-01 10:01:00 UTC', 'demand', 'any', 1, REAL '3', REAL '30', REAL '3'),
              (TIMESTAMP '2024-03-01 10:02:00 UTC', 'demand', 'any', 1, REAL '2', REAL '50', REAL '1'),
              (TIMESTAMP '2024-03-01 10:30:00 UTC', 'demand', 'any', 1, REAL '1', REAL '70', REAL '1')
          ) AS given (
              window_end, side, product, cell, ring0_1min, fare_sum_ring0_1min, fare_count_ring0_1min
          )
    expect:
      rows:
        - {ring0_max: 3, fare_sum_ring0: 80, fare_count_ring0: 4, fare_mean_ring0: 20}
        - {ring0_max: 1, fare_sum_ring0: null, fare_count_ring0: null, fare_mean_ring0: null}

  - name: each_hour_comes_from_its_finest_tier
    model: features_history
    overrides:
      macros:
        feature_set: {rings: [2], windows: [1], sides: [demand], measures: [], unknown: []}
    given:
      - input: source('lake', 'expired_hours')
        format: csv
        rows: |
          table_name,side,product,hour_start
          features,demand,any,2024-03-01 08:00:00 UTC
          features_15min,demand,any,2024-03-01 08:00:00 UTC
          features,demand,any,2024-03-01 09:00:00 UTC
          events,demand,any,2024-03-01 10:00:00 UTC
      - input: source('lake', 'features')
        format: sql
        rows: |
          SELECT * FROM (VALUES
              (TIMESTAMP '2024-03-01 10:00:00 UTC', 'demand', 'any', 1, REAL '1'),
              (TIMESTAMP '2024-03-01 10:00:00 UTC', 'demand', 'van', 1, REAL '2'),
              (TIMESTAMP '2024-03-01 10:01:00 UTC', 'demand', 'any', 1, REAL '3')
          ) AS given (window_end, side, product, cell, ring2_1min)
      - input: ref('features_15min')
        format: sql
        rows: |
          SELECT * FROM (VALUES
              (TIMESTAMP '2024-03-01 09:00:00 UTC', 'demand', 'any', 1, REAL '4', REAL '9'),
              (TIMESTAMP '2024-03-01 10:00:00 UTC', 'demand', 'any', 1, REAL '5', REAL '9'),
              (TIMESTAMP '2024-03-01 10:15:00 UTC', 'demand', 'any', 1, REAL '6', REAL '9')
          ) AS given (window_end, side, product, cell, ring2_mean, ring2_max)
      - input: ref('features_hourly')
        format: sql
        rows: |
          SELECT * FROM (VALUES
              (TIMESTAMP '2024-03-01 09:00:00 UTC', 'demand', 'any', 1, REAL '7', REAL '9'),
              (TIMESTAMP '2024-03-01 10:00:00 UTC', 'demand', 'any', 1, REAL '8', REAL '9')
          ) AS given (window_end, side, product, cell, ring2_mean, ring2_max)
    expect:
      format: csv
      rows: |
        grain,product,ring2_mean
        hourly,any,7
        15min,any,5
        minute,van,2
        minute,any,3
