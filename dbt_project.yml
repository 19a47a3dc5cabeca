name: hexlake
profile: hexlake
require-dbt-version: [">=1.10.5", "<2.0.0"]

model-paths: [sql/dbt/models]
macro-paths: [sql/dbt/macros]
test-paths: [sql/dbt/tests]

# `hexlake dbt` finds its queries by this, to end them when it is interrupted.
query-comment: "{{ env_var('HEXLAKE_DBT_LABEL', 'dbt') }} {{ node.unique_id if node }}"

flags:
  send_anonymous_usage_stats: false
  version_check: false
  require_certificate_validation: true

vars:
  # The column of `features` that the marts show. If it is not declared, they take the nearest.
  balance_feature: ring3_8min
  # Hot spots for each product.
  hot_spot_count: 20
  # How far recent_totals reaches back from the newest minute.
  recent_hours: 24
  # Rows of `features` that one commit of a rollup reads. Trino holds a fifteenth of them in memory.
  rollup_batch_rows: 8000000

models:
  hexlake:
    +materialized: view
    +persist_docs:
      relation: true
    rollups:
      +materialized: incremental_buckets
