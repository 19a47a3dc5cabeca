package io.trino.plugin.iceberg;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import org.apache.iceberg.Table;

/** In Trino's package, because the table that a query has loaded is visible only there. */
public final class HexlakeTables {
  private HexlakeTables() {}

  public static Table of(
      IcebergMetadata metadata, ConnectorSession session, SchemaTableName table) {
    return metadata.getIcebergTable(session, table);
  }
}
