# These stand apart from sources.yml, because a project may have an older copy of that.
sources:
  - name: lake
    schema: "{{ target.schema }}"
    tables:
      - name: counts
        description: The counts of each minute, side, product and cell.
      - name: covered_windows
        description: The minutes of coverage, for a query that does not ask which products have expired.
      - name: unknown_windows
        description: The windows that may lack records which Kafka lost.
      - name: counts_only_hours
        description: The hours that have counts, and are meant to have no feature rows.
