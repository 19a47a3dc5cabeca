package io.hexlake.flink.kafka;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.runtime.source.coordinator.HexlakeCheckpoints;

/**
 * Passes word between the readers of a topic. It runs in the JobManager, and saves nothing.
 *
 * <p>Each reader begins by sending the state that Flink has restored to it, and gets back that of
 * the whole topic. From then on it sends its {@link Standing}, and gets back that of the others.
 *
 * <p>Once all readers have closed a minute of a live feed, it asks for a checkpoint. That follows
 * their watermarks through the job, and so commits the minute's rows without waiting for the timer.
 */
final class TopicCoordinator implements SplitEnumerator<Position, Position> {
  record Restored(List<Position> positions) implements SourceEvent {}

  record WholeTopic(Position position) implements SourceEvent {}

  /** Its watermark has left this minute, which ended a moment ago, behind. */
  record Closed(long minute) implements SourceEvent {}

  private final SplitEnumeratorContext<Position> context;
  private final Map<Integer, Long> closedMinutes = new HashMap<>();
  private final Map<Integer, Restored> restored = new HashMap<>();
  private final Map<Integer, Standing> standings = new HashMap<>();
  private Standing announced = Standing.UNKNOWN;

  TopicCoordinator(SplitEnumeratorContext<Position> context) {
    this.context = context;
  }

  @Override
  public void handleSourceEvent(int reader, SourceEvent event) {
    if (event instanceof Restored own) {
      restored.put(reader, own);
      if (haveAllBegun()) {
        List<Position> parts =
            restored.values().stream().flatMap(each -> each.positions().stream()).toList();
        WholeTopic whole = new WholeTopic(Position.joined(parts));
        forEachReader(each -> send(each, whole));
      }
    } else if (event instanceof Standing own) {
      standings.put(reader, own);
      Standing all = own.and(besides(reader));
      if (all.isNewsAfter(announced)) {
        announced = all;
        forEachReader(each -> send(each, besides(each)));
      } else {
        send(reader, besides(reader));
      }
    } else if (event instanceof Closed closed) {
      closedMinutes.put(reader, closed.minute);
      if (Collections.frequency(closedMinutes.values(), closed.minute)
          == context.currentParallelism()) {
        HexlakeCheckpoints.request(context);
      }
    }
  }

  /** Flink calls this for each reader that will start anew, before any of them does. */
  @Override
  public void addSplitsBack(List<Position> splits, int reader) {
    restored.remove(reader);
    standings.remove(reader);
    closedMinutes.remove(reader);
    announced = Standing.UNKNOWN;
  }

  /** Readers send their state as they open, and no checkpoint begins until all have opened. */
  @Override
  public Position snapshotState(long checkpointId) {
    if (!haveAllBegun()) {
      throw new IllegalStateException("The readers of a topic have not shared their state yet");
    }
    return Position.START;
  }

  @Override
  public void start() {}

  @Override
  public void handleSplitRequest(int reader, String hostname) {}

  @Override
  public void addReader(int reader) {}

  @Override
  public void close() {}

  private boolean haveAllBegun() {
    return restored.size() == context.currentParallelism();
  }

  private Standing besides(int reader) {
    return IntStream.range(0, context.currentParallelism())
        .filter(other -> other != reader)
        .mapToObj(other -> standings.getOrDefault(other, Standing.UNKNOWN))
        .reduce(Standing.NOBODY, Standing::and);
  }

  private void forEachReader(IntConsumer action) {
    IntStream.range(0, context.currentParallelism()).forEach(action);
  }

  /** A reader that has failed is no longer registered, and the others are about to restart. */
  private void send(int reader, SourceEvent event) {
    if (context.registeredReaders().containsKey(reader)) {
      context.sendEventToSourceReader(reader, event);
    }
  }
}
