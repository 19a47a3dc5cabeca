package io.hexlake.flink.features;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.sink2.CommittingSinkWriter;
import org.apache.flink.metrics.Counter;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.io.WriteResult;

/**
 * Gathers the windows of each partition until they fill some row groups. They wait as counts, which
 * are far smaller than their features, so memory does not grow with the number of partitions.
 */
final class FeatureWriter implements CommittingSinkWriter<RowData, WriteResult> {
  /** Of one partition. A checkpoint waits for them, for a second at most. */
  static final int MOST_WAITING_WINDOWS = 400;

  static final long MOST_WAITING_BYTES = 32 << 20;

  private static final class Waiting {
    final List<TileWindow> windows = new ArrayList<>();
    long bytes;
  }

  private final TableShape shape;
  private final FeatureFiles files;
  private final Counter rowsWritten;
  private final Map<PartitionKey, Waiting> waiting = new HashMap<>();
  private long waitingBytes;

  FeatureWriter(TableShape shape, FeatureFiles files, Counter rowsWritten) {
    this.shape = shape;
    this.files = files;
    this.rowsWritten = rowsWritten;
  }

  @Override
  public void write(RowData row, Context context) throws IOException {
    TileWindow window = TileWindow.of(row);
    if (window == null) {
      return;
    }
    PartitionKey partition = shape.partitionOf(window);
    Waiting own = waiting.computeIfAbsent(partition, absent -> new Waiting());
    long bytes = window.weightInBytes();
    own.windows.add(window);
    own.bytes += bytes;
    waitingBytes += bytes;
    if (own.windows.size() == MOST_WAITING_WINDOWS) {
      release(partition);
    }
    while (waitingBytes > MOST_WAITING_BYTES) {
      release(
          Collections.max(
              waiting.keySet(), Comparator.comparingLong(key -> waiting.get(key).bytes)));
    }
  }

  @Override
  public void flush(boolean isEndOfInput) throws IOException {
    for (PartitionKey partition : List.copyOf(waiting.keySet())) {
      release(partition);
      files.finish(partition);
    }
  }

  /** Flink has called {@link #flush} just before. */
  @Override
  public Collection<WriteResult> prepareCommit() throws IOException {
    return List.of(WriteResult.builder().addDataFiles(files.finishAll()).build());
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private void release(PartitionKey partition) throws IOException {
    Waiting own = waiting.remove(partition);
    waitingBytes -= own.bytes;
    own.windows.sort(TileWindow.ORDER);
    rowsWritten.inc(files.write(partition, own.windows));
  }
}
