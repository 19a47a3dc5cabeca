package io.hexlake.cache.trino;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.predicate.TupleDomain;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Keeps what queries have decoded from small files, such as a stream's commits. Opening such a file
 * and parsing its footer costs more than using its rows.
 */
final class KeptRows implements ConnectorPageSourceProviderFactory {
  private static final int MOST_BYTES = 32 << 20;
  private static final long MOST_FILE_BYTES = 1 << 20;
  private static final long MOST_VALUES = 200_000;

  /** All that a split's rows depend on. The filter lets the reader skip some of them. */
  private record Key(
      String path,
      long fileLength,
      long start,
      long length,
      String partition,
      Optional<String> nameMapping,
      List<ColumnHandle> columns,
      TupleDomain<?> filter) {
    Key(IcebergSplit split, IcebergTableHandle table, List<ColumnHandle> columns) {
      this(
          split.getPath(),
          split.getFileSize(),
          split.getStart(),
          split.getLength(),
          split.getPartitionDataJson(),
          table.getNameMappingJson(),
          columns,
          table.getUnenforcedPredicate());
    }

    int roughBytes() {
      return 2048 + 512 * columns.size() + (int) filter.getRetainedSizeInBytes(column -> 512);
    }
  }

  private final Cache<Key, PageList> kept =
      Caffeine.newBuilder()
          .maximumWeight(MOST_BYTES)
          .<Key, PageList>weigher((key, rows) -> key.roughBytes() + rows.bytesUpTo(MOST_BYTES))
          .expireAfterAccess(Duration.ofMinutes(10))
          .scheduler(Scheduler.systemScheduler())
          .build();
  private final ConnectorPageSourceProviderFactory iceberg;
  private final CacheFileSystems files;

  KeptRows(ConnectorPageSourceProviderFactory iceberg, CacheFileSystems files) {
    this.iceberg = iceberg;
    this.files = files;
  }

  @Override
  public ConnectorPageSourceProvider createPageSourceProvider() {
    ConnectorPageSourceProvider reader = iceberg.createPageSourceProvider();
    return (transaction, session, given, table, columns, joins) -> {
      if (!(given instanceof IcebergSplit split) || !isWorthKeeping(split, columns)) {
        return reader.createPageSource(transaction, session, given, table, columns, joins);
      }
      Key key = new Key(split, (IcebergTableHandle) table, columns);
      PageList rows = kept.getIfPresent(key);
      if (rows == null) {
        // A join's filter only saves work, and it differs from one query to the next.
        rows =
            PageList.of(
                reader.createPageSource(
                    transaction, session, split, table, columns, DynamicFilter.EMPTY));
        kept.put(key, rows);
      } else {
        files.countAsReadFromCache(split);
      }
      return rows.source();
    };
  }

  private boolean isWorthKeeping(IcebergSplit split, List<ColumnHandle> columns) {
    return split.getFileSize() <= MOST_FILE_BYTES
        && !columns.isEmpty()
        && split.getFileRecordCount() * columns.size() <= MOST_VALUES
        && split.getDeletes().isEmpty()
        && files.isCachedHere(split);
  }
}
