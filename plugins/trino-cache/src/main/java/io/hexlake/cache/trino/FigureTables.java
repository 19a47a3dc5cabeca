package io.hexlake.cache.trino;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.hexlake.cache.policy.FilterFile;
import io.hexlake.cache.policy.Shadow;
import io.hexlake.cache.store.Figures;
import io.hexlake.cache.store.PageCache;
import io.trino.spi.Node;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.function.Consumer;

/** The cache's tables in the schema {@code system}. Every node adds its own rows. */
final class FigureTables {
  private FigureTables() {}

  static SystemTable byTable(NodeManager nodes, Figures figures) {
    List<ColumnMetadata> columns =
        List.of(
            new ColumnMetadata("node_id", VARCHAR),
            new ColumnMetadata("schema_name", VARCHAR),
            new ColumnMetadata("table_name", VARCHAR),
            new ColumnMetadata("bytes_from_cache", BIGINT),
            new ColumnMetadata("bytes_from_storage", BIGINT),
            new ColumnMetadata("bytes_bypassed", BIGINT),
            new ColumnMetadata("evictions", BIGINT),
            new ColumnMetadata("cached_bytes", BIGINT),
            new ColumnMetadata("shadow_blocks_read", BIGINT),
            new ColumnMetadata("shadow_blocks", VARBINARY),
            new ColumnMetadata("shadow_partitions", VARBINARY));
    return new OnAllNodes(
        "cache_tables",
        columns,
        rows ->
            figures
                .all()
                .forEach(
                    (name, table) -> {
                      Shadow.Reads reads = table.shadow().reads();
                      rows.addRow(
                          nodes.getCurrentNode().getNodeIdentifier(),
                          name.schema(),
                          name.table(),
                          table.getBytesFromCache(),
                          table.getBytesFromStorage(),
                          table.getBytesBypassed(),
                          table.getEvictions(),
                          table.getCachedBytes(),
                          reads.blocksRead(),
                          reads.blocks().serialize(),
                          reads.partitions().serialize());
                    }));
  }

  static SystemTable byNode(
      NodeManager nodes, CacheSettings settings, PageCache pages, FilterFile filter) {
    List<ColumnMetadata> columns =
        List.of(
            new ColumnMetadata("node_id", VARCHAR),
            new ColumnMetadata("is_worker", BOOLEAN),
            new ColumnMetadata("capacity_bytes", BIGINT),
            new ColumnMetadata("damaged_pages", BIGINT),
            new ColumnMetadata("folder_problem", VARCHAR),
            new ColumnMetadata("filter_problem", VARCHAR));
    Node node = nodes.getCurrentNode();
    String id = node.getNodeIdentifier();
    return new OnAllNodes(
        "cache_nodes",
        columns,
        rows ->
            rows.addRow(
                id,
                !node.isCoordinator() || isFoundAsWorker(nodes, node),
                settings.maxSize(),
                pages.damagedPages(),
                pages.problem().orElse(null),
                node.isCoordinator() ? filter.problem().orElse(null) : null));
  }

  /**
   * Trino always adds the current node to the workers. Only once discovery has found it with this
   * catalog, and so gives it work, does the set hold another object for it.
   */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isFoundAsWorker(NodeManager nodes, Node current) {
    return nodes.getWorkerNodes().stream()
        .anyMatch(
            node ->
                node != current && node.getNodeIdentifier().equals(current.getNodeIdentifier()));
  }

  private record OnAllNodes(
      String name, List<ColumnMetadata> columns, Consumer<InMemoryRecordSet.Builder> fill)
      implements SystemTable {
    @Override
    public Distribution getDistribution() {
      return Distribution.ALL_NODES;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
      return new ConnectorTableMetadata(new SchemaTableName("system", name), columns);
    }

    @Override
    public RecordCursor cursor(
        ConnectorTransactionHandle transaction,
        ConnectorSession session,
        TupleDomain<Integer> filter) {
      InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(columns);
      fill.accept(rows);
      return rows.build().cursor();
    }
  }
}
