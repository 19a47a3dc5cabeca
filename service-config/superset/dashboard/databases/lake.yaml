version: 1.0.0
uuid: 1c428cde-be38-49d6-90f1-fddf008a5260
database_name: Hexlake ${schema}
sqlalchemy_uri: ${uri}
expose_in_sqllab: true
extra:
  engine_params:
    # Superset writes times without a zone, which Trino would take for those of Superset's machine.
    connect_args: {timezone: UTC, http_scheme: "${http_scheme}"}
