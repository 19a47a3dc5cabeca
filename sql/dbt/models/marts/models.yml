models:
  - name: cell_balance
    description: >-
      Grain: minute, product and cell. Demand beside supply, where either side has a row in features.
      Filter on window_end.
    data_tests:
      - grain:
          arguments: {key: [window_end, product, cell], newest: window_end}
    columns: &balance_columns
      - &window_end {name: window_end, description: "End of the minute, exclusive"}
      - &product {name: product, description: A side that has only `any` pairs with every product}
      - &cell {name: cell, description: H3 cell}
      - &hex_id {name: hex_id, description: "The cell as text, which no client rounds"}
      - &lat {name: lat, description: Latitude of the cell's centre}
      - &lng {name: lng, description: Longitude of the cell's centre}
      - &area_name {name: area_name, description: The first named polygon that holds the centre}
      - &demand
        name: demand
        description: The declared feature nearest to balance_feature. NULL where that minute is not known
      - &supply {name: supply, description: The same for supply}
      - &ratio {name: ratio, description: Demand over supply. NULL where there is no supply}

  - name: latest_minute
    description: "Grain: product and cell. cell_balance in the newest minute that both sides have."
    data_tests:
      - grain:
          arguments: {key: [product, cell]}
    columns: *balance_columns

  - name: latest_hexagons
    description: "Grain: product and cell. latest_minute, for a BI tool that draws polygons."
    data_tests:
      - every_row:
          arguments: {holds: JSON_ARRAY_LENGTH(outline) >= 6}
    columns:
      - {name: outline, description: "The cell's corners as JSON, each a longitude and a latitude"}

  - name: recent_totals
    description: >-
      Grain: minute and product. The counts of all cells, in the recent_hours up to the newest minute.
    data_tests:
      - grain:
          arguments: {key: [window_end, product]}
    columns:
      - *window_end
      - *product
      - {name: demand, description: NULL where that minute is not known}
      - *supply

  - name: hot_spots
    description: >-
      Grain: product and place. Where demand most exceeds supply in the latest minute, with one cell
      for each district of 49.
    data_tests:
      - grain:
          arguments: {key: [product, place]}
    columns:
      - {name: place, description: 1 for the product's worst shortage}
      - *window_end
      - *product
      - *cell
      - *hex_id
      - *lat
      - *lng
      - *area_name
      - *demand
      - *supply
      - *ratio
      - {name: shortage, description: Demand less supply. Supply that is not known counts as none}

  - name: pipeline_health
    description: "Grain: side."
    data_tests:
      - every_row:
          arguments: {holds: recent_late <= recent_events}
    columns:
      - &side {name: side, description: "demand, supply or a declared side"}
      - {name: complete_through, description: The newest minute in coverage}
      - {name: freshness_seconds, description: The time since then}
      - {name: stale_minutes, description: "In all of coverage. `hexlake backfill` repairs them"}
      - {name: recent_events, description: Events in the hour before complete_through}
      - {name: recent_late, description: Those of them that were late}
      - {name: recent_filtered, description: Records that the filter left out in that hour}
      - {name: recent_rejected, description: Records that were rejected in the last hour by the clock}

  - name: top_writers
    description: "Grain: product. What each has stored, as of the last build."
    data_tests:
      - grain:
          arguments: {key: [product]}
    columns:
      - {name: product, description: As in events}
      - {name: events, description: Stored events of all sides}
      - {name: cells, description: Distinct cells of those events}
      - {name: bytes, description: "Its share, by rows, of events, rejects, features and rollups"}
      - {name: events_rank, description: 1 for the most events}
      - {name: cells_rank, description: 1 for the most cells}
      - {name: bytes_rank, description: 1 for the most bytes}

  - name: sides
    description: "Grain: side, for those that have features."
    data_tests:
      - every_row:
          arguments: {holds: has_only_any IS NOT NULL AND newest_window IS NOT NULL}
    columns:
      - *side
      - {name: has_only_any, description: Whether `any` is its only product}
      - {name: newest_window, description: The newest window_end in features}

  - name: known_minutes
    description: "Grain: side and minute. Where a cell without features is quiet."
    data_tests:
      - grain:
          arguments: {key: [side, window_end]}
    columns: [*side, *window_end]

  - name: table_bytes
    description: "Grain: table."
    data_tests:
      - grain:
          arguments: {key: [table_name]}
    columns:
      - {name: table_name, description: "events, rejected_events, features or a rollup"}
      - {name: bytes, description: Of the files in its current snapshot}
