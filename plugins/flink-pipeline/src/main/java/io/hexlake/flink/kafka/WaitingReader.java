package io.hexlake.flink.kafka;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;

/**
 * Flink's side of a {@link TopicReader}. Flink deals restored state out to the tasks as it likes,
 * so reading waits until the {@link TopicCoordinator} has put that together again.
 */
final class WaitingReader implements SourceReader<RowData, Position> {
  private final TopicOptions options;
  private final SourceReaderContext context;
  private final List<Position> restored = new ArrayList<>();
  private final CompletableFuture<Void> begun = new CompletableFuture<>();
  private TopicReader reader;

  WaitingReader(TopicOptions options, SourceReaderContext context) {
    this.options = options;
    this.context = context;
  }

  /** Flink calls this with the restored state, before {@link #start}. */
  @Override
  public void addSplits(List<Position> splits) {
    restored.addAll(splits);
  }

  @Override
  public void start() {
    context.sendSourceEventToCoordinator(new TopicCoordinator.Restored(restored));
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof TopicCoordinator.WholeTopic whole) {
      Share share = new Share(context.getIndexOfSubtask(), context.currentParallelism());
      reader =
          new TopicReader(options, share, whole.position(), context::sendSourceEventToCoordinator);
      reader.addMetrics(context.metricGroup());
      begun.complete(null);
    } else if (event instanceof Standing others && reader != null) {
      reader.onOthers(others);
    }
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws IOException {
    boolean hasRead = reader != null && reader.poll(output);
    return hasRead ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return reader == null ? begun : reader.nextPoll();
  }

  @Override
  public List<Position> snapshotState(long checkpointId) {
    return List.of(reader.snapshot(checkpointId));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws IOException {
    if (reader != null) {
      reader.onCheckpointComplete(checkpointId);
    }
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws IOException {
    if (reader != null) {
      reader.close();
    }
  }
}
