package io.hexlake.cache.trino;

import static org.apache.iceberg.SnapshotSummary.TOTAL_DATA_FILES_PROP;
import static org.apache.iceberg.SnapshotSummary.TOTAL_DELETE_FILES_PROP;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.plugin.iceberg.HexlakeTables;
import io.trino.plugin.iceberg.IcebergMetadata;
import io.trino.plugin.iceberg.IcebergTableName;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.RecordPageSource;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;

/**
 * Keeps the rows of a table's {@code $files} and {@code $partitions} until its next commit. Trino
 * works them out from all manifests each time, and Hexlake's views ask for them again and again.
 */
final class KeptListings {
  private static final int MOST_BYTES = 64 << 20;

  /** A listing takes about 150 bytes for each file and column. A larger one is not kept. */
  private static final long MOST_FILES_TIMES_COLUMNS = 200_000;

  private record Rows(String metadataFile, PageList pages) {}

  private final Cache<SchemaTableName, Rows> newest =
      Caffeine.newBuilder()
          .maximumWeight(MOST_BYTES)
          .<SchemaTableName, Rows>weigher((name, rows) -> rows.pages().bytesUpTo(MOST_BYTES))
          .expireAfterAccess(Duration.ofMinutes(2))
          .scheduler(Scheduler.systemScheduler())
          .build();

  /** Takes one of Trino's own system tables, as a query's metadata has given it. */
  SystemTable inPlaceOf(SystemTable listing, IcebergMetadata query, ConnectorSession session) {
    SchemaTableName name = listing.getTableMetadata().getTable();
    if (!name.getTableName().matches(".*\\$(files|partitions)")) {
      return listing;
    }
    String tableName = IcebergTableName.tableNameFrom(name.getTableName());
    var table =
        HexlakeTables.of(query, session, new SchemaTableName(name.getSchemaName(), tableName));
    TableMetadata version = ((BaseTable) table).operations().current();
    return isWorthKeeping(version)
        ? new ClassLoaderSafeSystemTable(
            new Kept(listing, version.metadataFileLocation()), getClass().getClassLoader())
        : listing;
  }

  private static boolean isWorthKeeping(TableMetadata table) {
    if (table.metadataFileLocation() == null || table.currentSnapshot() == null) {
      return false;
    }
    Map<String, String> totals = table.currentSnapshot().summary();
    if (totals == null || !totals.containsKey(TOTAL_DATA_FILES_PROP)) {
      return false;
    }
    long files =
        Long.parseLong(totals.get(TOTAL_DATA_FILES_PROP))
            + Long.parseLong(totals.getOrDefault(TOTAL_DELETE_FILES_PROP, "0"));
    return files * table.schema().columns().size() <= MOST_FILES_TIMES_COLUMNS;
  }

  private final class Kept implements SystemTable {
    private final SystemTable listing;
    private final String metadataFile;

    Kept(SystemTable listing, String metadataFile) {
      this.listing = listing;
      this.metadataFile = metadataFile;
    }

    @Override
    public Distribution getDistribution() {
      return listing.getDistribution();
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
      return listing.getTableMetadata();
    }

    /**
     * Gives all rows, to which Trino applies the filter. Of two readers, one waits for the other.
     */
    @Override
    public ConnectorPageSource pageSource(
        ConnectorTransactionHandle transaction,
        ConnectorSession session,
        TupleDomain<Integer> filter) {
      Rows rows =
          newest
              .asMap()
              .compute(
                  getTableMetadata().getTable(),
                  (name, kept) ->
                      kept != null && kept.metadataFile().equals(metadataFile)
                          ? kept
                          : read(transaction, session));
      return rows.pages().source();
    }

    private Rows read(ConnectorTransactionHandle transaction, ConnectorSession session) {
      List<Type> types =
          getTableMetadata().getColumns().stream().map(ColumnMetadata::getType).toList();
      var cursor = listing.cursor(transaction, session, TupleDomain.all());
      return new Rows(metadataFile, PageList.of(new RecordPageSource(types, cursor)));
    }
  }
}
