package io.hexlake.cache.trino;

import static org.apache.iceberg.SnapshotSummary.TOTAL_DATA_FILES_PROP;

import io.trino.plugin.iceberg.HexlakeTables;
import io.trino.plugin.iceberg.IcebergMetadata;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** What the planner learns of the tables of one statement. */
final class QueryMetadata {
  private static final ConnectorTableProperties NO_ROWS =
      new ConnectorTableProperties(
          TupleDomain.none(), Optional.empty(), Optional.empty(), List.of());

  private final ConnectorMetadata trinos;
  private final IcebergMetadata tables;
  private final KeptListings listings;
  private volatile boolean changesRows;

  /** The first is the second, wrapped by Trino for its class loaders. */
  QueryMetadata(ConnectorMetadata trinos, IcebergMetadata tables, KeptListings listings) {
    this.trinos = trinos;
    this.tables = tables;
    this.listings = listings;
  }

  ConnectorMetadata forTrino() {
    return Forwarding.to(
        ConnectorMetadata.class,
        trinos,
        Map.of(
            "getSystemTable",
            given -> systemTable((ConnectorSession) given[0], (SchemaTableName) given[1]),
            "getTableProperties",
            given -> properties((ConnectorSession) given[0], (IcebergTableHandle) given[1]),
            "getMergeRowIdColumnHandle",
            given -> rowId((ConnectorSession) given[0], (ConnectorTableHandle) given[1])));
  }

  private Optional<SystemTable> systemTable(ConnectorSession session, SchemaTableName name) {
    return trinos
        .getSystemTable(session, name)
        .map(table -> listings.inPlaceOf(table, tables, session));
  }

  /**
   * Trino would plan and start the scan of an empty table, and every join with it. Hexlake's views
   * name several that often are empty, such as those of loads and of expired hours.
   */
  private ConnectorTableProperties properties(ConnectorSession session, IcebergTableHandle handle) {
    return !changesRows && isEmpty(session, handle)
        ? NO_ROWS
        : trinos.getTableProperties(session, handle);
  }

  private boolean isEmpty(ConnectorSession session, IcebergTableHandle handle) {
    Table table = HexlakeTables.of(tables, session, handle.getSchemaTableName());
    return handle
        .getSnapshotId()
        .map(table::snapshot)
        .map(Snapshot::summary)
        .filter(totals -> "0".equals(totals.get(TOTAL_DATA_FILES_PROP)))
        .isPresent();
  }

  /** The scan of a table that is updated must stay, because it finds concurrent changes too. */
  private ColumnHandle rowId(ConnectorSession session, ConnectorTableHandle table) {
    changesRows = true;
    return trinos.getMergeRowIdColumnHandle(session, table);
  }
}
