package io.hexlake.queries.iceberg;

import io.hexlake.queries.PrivateFields;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.iceberg.BaseCombinedScanTask;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.source.IcebergSource;
import org.apache.iceberg.flink.source.ScanContext;
import org.apache.iceberg.flink.source.split.IcebergSourceSplit;

/**
 * Runs a query that reads few rows in one slot, and in as few tasks as it can. To start a task
 * takes longer than to read those rows. Thread-safe.
 */
public final class SmallQueries {
  private static final Field SOURCE = PrivateFields.of(SourceOperatorFactory.class, "source");
  private static final Field TABLE = PrivateFields.of(IcebergSource.class, "tableLoader");
  private static final Field SCAN = PrivateFields.of(IcebergSource.class, "scanContext");
  private static final Field SPLITS = PrivateFields.of(IcebergSource.class, "batchSplits");

  private final SmallScans scans = new SmallScans();

  /**
   * Makes any graph ready to be sent. The sources of a small one take their files with them, and
   * then forget them, because a cached plan has the same sources the next time.
   */
  public void serialize(StreamGraph graph, long mostRows)
      throws IOException, IllegalAccessException {
    Map<IcebergSource<?>, List<FileScanTask>> files =
        mostRows > 0 ? filesOfSmall(graph, mostRows) : Map.of();
    try {
      for (var scan : files.entrySet()) {
        SPLITS.set(scan.getKey(), asSplits(scan.getValue()));
      }
      if (!files.isEmpty()) {
        graph.getStreamNodes().forEach(SmallQueries::narrow);
      }
      graph.serializeUserDefinedInstances();
    } finally {
      for (IcebergSource<?> source : files.keySet()) {
        SPLITS.set(source, null);
      }
    }
  }

  /** Of all sources, or of none if one of them is large or no table of the lake. */
  private Map<IcebergSource<?>, List<FileScanTask>> filesOfSmall(StreamGraph graph, long mostRows)
      throws IOException, IllegalAccessException {
    Map<IcebergSource<?>, List<FileScanTask>> files = new HashMap<>();
    long rowsLeft = mostRows;
    for (int id : graph.getSourceIDs()) {
      if (!(graph.getStreamNode(id).getOperatorFactory() instanceof SourceOperatorFactory<?> node
          && SOURCE.get(node) instanceof IcebergSource<?> source)) {
        return Map.of();
      }
      Optional<List<FileScanTask>> tasks = plan(source, rowsLeft);
      if (tasks.isEmpty()) {
        return Map.of();
      }
      files.put(source, tasks.get());
      rowsLeft -= SmallScans.rowsOf(tasks.get());
    }
    return files;
  }

  private Optional<List<FileScanTask>> plan(IcebergSource<?> source, long mostRows)
      throws IOException, IllegalAccessException {
    try (TableLoader table = ((TableLoader) TABLE.get(source)).clone()) {
      table.open();
      return scans.plan(table.loadTable(), (ScanContext) SCAN.get(source), mostRows);
    }
  }

  private static List<IcebergSourceSplit> asSplits(List<FileScanTask> files) {
    return files.isEmpty()
        ? List.of()
        : List.of(IcebergSourceSplit.fromCombinedScanTask(new BaseCombinedScanTask(files)));
  }

  /** Between single tasks, any shuffle only hands rows on, and Flink then joins the two in one. */
  private static void narrow(StreamNode node) {
    node.setParallelism(1);
    List<StreamEdge> inputs = node.getInEdges();
    if (inputs.size() == 1 && node.getStatePartitioners().length == 0) {
      inputs.get(0).setPartitioner(new ForwardPartitioner<>());
    }
  }
}
