sources:
  - name: lake
    description: The tables that the pipeline writes. `describe` shows their columns' comments.
    schema: "{{ target.schema }}"
    tables:
      - name: events
        description: Every accepted event.
        # Only a warning, because a lake of loaded history is never fresh.
        config:
          loaded_at_field: ingested_at
          freshness: &live
            warn_after: {count: 5, period: minute}
      - name: features
        description: The features of each minute, side, product and cell.
        config:
          loaded_at_field: window_end
          freshness: *live
      - name: feature_partitions
        description: Iceberg's own summary of `features`.
        identifier: features$partitions
        quoting: {identifier: true}
      - name: rejected_events
        description: Every record that was read and is no event.
      - name: coverage
        description: The minutes whose features are stored, and whether they are stale.
      - name: loaded_minutes
        description: The minutes that lie in the span of a load.
      - name: window_log
        description: What the features of each minute were computed from.
      - name: expired_hours
        description: What retention has removed.
      - name: area_names
        description: The named parts of the service area.
