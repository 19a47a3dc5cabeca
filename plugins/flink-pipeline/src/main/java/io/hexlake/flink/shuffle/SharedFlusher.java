package io.hexlake.flink.shuffle;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/** One thread that sends the half-empty buffers of all tasks. Without a task, it sleeps. */
final class SharedFlusher {
  private final long intervalMillis;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("shared-flusher"));

  /** Weak, because a task that fails as it starts neither finishes nor releases its outputs. */
  private final Set<ResultPartitionWriter> outputs = Collections.newSetFromMap(new WeakHashMap<>());

  private ScheduledFuture<?> rounds;

  SharedFlusher(long intervalMillis) {
    this.intervalMillis = intervalMillis;
  }

  synchronized void add(ResultPartitionWriter output) {
    outputs.add(output);
    if (rounds == null) {
      rounds = thread.scheduleWithFixedDelay(this::flush, 0, intervalMillis, MILLISECONDS);
    }
  }

  private synchronized void flush() {
    outputs.removeIf(output -> output.isFinished() || output.isReleased());
    for (ResultPartitionWriter output : outputs) {
      try {
        output.flushAll();
      } catch (RuntimeException e) {
        output.fail(e);
      }
    }
    if (outputs.isEmpty()) {
      rounds.cancel(false);
      rounds = null;
    }
  }
}
