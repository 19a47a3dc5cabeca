package io.hexlake.cache.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.hexlake.cache.policy.CacheFilter;
import io.hexlake.cache.policy.FilterFile;
import io.hexlake.cache.policy.Placement;
import io.hexlake.cache.policy.TableName;
import io.trino.plugin.iceberg.HexlakeTables;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.IcebergTransactionManager;
import io.trino.spi.HostAddress;
import io.trino.spi.NodeManager;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.metrics.Metrics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.iceberg.Table;

/** Sends each split of a cached partition to its owner. Other splits may go anywhere. */
final class CacheSplitManager implements ConnectorSplitManager {
  private final ConnectorSplitManager iceberg;
  private final IcebergTransactionManager transactions;
  private final NodeManager nodes;
  private final FilterFile filter;
  private final Placement placement;
  private final NewestPartitions newest = new NewestPartitions();

  CacheSplitManager(
      ConnectorSplitManager iceberg,
      IcebergTransactionManager transactions,
      NodeManager nodes,
      FilterFile filter,
      Placement placement) {
    this.iceberg = iceberg;
    this.transactions = transactions;
    this.nodes = nodes;
    this.filter = filter;
    this.placement = placement;
  }

  @Override
  public ConnectorSplitSource getSplits(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorTableHandle handle,
      DynamicFilter dynamicFilter,
      Constraint constraint) {
    ConnectorSplitSource source =
        iceberg.getSplits(transaction, session, handle, dynamicFilter, constraint);
    IcebergTableHandle table = (IcebergTableHandle) handle;
    if (table.isRecordScannedFiles()) {
      return source; // a compaction, whose files will not be read again
    }
    TableName name = new TableName(table.getSchemaName(), table.getTableName());
    int limit = filter.current().maxCachedPartitions(name);
    if (limit == 0 || limit == CacheFilter.ALL_PARTITIONS) {
      return new PlacedSplits(source, name, partition -> limit > 0);
    }
    Table current =
        HexlakeTables.of(
            transactions.get(transaction, session.getIdentity()),
            session,
            table.getSchemaTableName());
    return new PlacedSplits(source, name, newest.of(current, limit)::contains);
  }

  @Override
  public ConnectorSplitSource getSplits(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorTableFunctionHandle function) {
    return iceberg.getSplits(transaction, session, function);
  }

  private final class PlacedSplits implements ConnectorSplitSource {
    private final ConnectorSplitSource source;
    private final TableName table;
    private final Predicate<NewestPartitions.Partition> isCached;

    PlacedSplits(
        ConnectorSplitSource source,
        TableName table,
        Predicate<NewestPartitions.Partition> isCached) {
      this.source = source;
      this.table = table;
      this.isCached = isCached;
    }

    @Override
    public CompletableFuture<ConnectorSplitBatch> getNextBatch(int maxSize) {
      return source.getNextBatch(maxSize).thenApply(this::place);
    }

    private ConnectorSplitBatch place(ConnectorSplitBatch batch) {
      Map<String, HostAddress> addresses = new HashMap<>();
      nodes
          .getWorkerNodes()
          .forEach(node -> addresses.put(node.getNodeIdentifier(), node.getHostAndPort()));
      placement.observe(addresses.keySet());
      List<ConnectorSplit> splits = new ArrayList<>();
      batch.getSplits().forEach(split -> splits.add(place((IcebergSplit) split, addresses)));
      return new ConnectorSplitBatch(splits, batch.isNoMoreSplits());
    }

    private IcebergSplit place(IcebergSplit split, Map<String, HostAddress> addresses) {
      var partition =
          new NewestPartitions.Partition(
              split.getPartitionSpecJson(), split.getPartitionDataJson());
      double weight =
          (double) split.getSplitWeight().getRawValue() / SplitWeight.standard().getRawValue();
      List<String> workers =
          isCached.test(partition) ? placement.place(split.getPath(), weight) : List.of();
      long hash = Hashing.murmur3_128().hashString(partition.values(), UTF_8).asLong();
      return new IcebergSplit(
          split.getPath(),
          split.getStart(),
          split.getLength(),
          split.getFileSize(),
          split.getFileRecordCount(),
          split.getFileFormat(),
          split.getPartitionValues(),
          split.getPartitionSpecJson(),
          split.getPartitionDataJson(),
          split.getDeletes(),
          split.getSplitWeight(),
          split.getFileStatisticsDomain(),
          new SplitNote(table, hash, workers).addedTo(split.getFileIoProperties()),
          workers.stream().map(addresses::get).filter(Objects::nonNull).toList(),
          split.getDataSequenceNumber());
    }

    @Override
    public boolean isFinished() {
      return source.isFinished();
    }

    @Override
    public Metrics getMetrics() {
      return source.getMetrics();
    }

    @Override
    public void close() {
      source.close();
    }
  }
}
