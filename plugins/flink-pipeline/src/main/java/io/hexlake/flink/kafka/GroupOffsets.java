package io.hexlake.flink.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Shows each checkpoint's offsets to a consumer group, for lag monitors. They are never read back,
 * and the consumer is no member, so nothing that happens to the group reaches the stream.
 */
final class GroupOffsets {
  private final TopicOptions options;
  private final Admin admin;
  private final NavigableMap<Long, Map<TopicPartition, OffsetAndMetadata>> byCheckpoint =
      new TreeMap<>();
  private volatile Map<TopicPartition, OffsetAndMetadata> shown = Map.of();
  private volatile boolean isRefused;

  GroupOffsets(TopicOptions options, Admin admin) {
    this.options = options;
    this.admin = admin;
  }

  /** Whether the broker would not take the last offsets. Any thread may ask. */
  boolean isRefused() {
    return isRefused;
  }

  void onCheckpoint(long checkpointId, List<Position.Partition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (Position.Partition partition : partitions) {
      offsets.put(
          new TopicPartition(options.topic(), partition.number()),
          new OffsetAndMetadata(partition.nextOffset()));
    }
    byCheckpoint.put(checkpointId, offsets);
  }

  void onCheckpointComplete(long checkpointId) {
    Map<TopicPartition, OffsetAndMetadata> offsets = byCheckpoint.get(checkpointId);
    byCheckpoint.headMap(checkpointId, true).clear();
    if (options.group().isEmpty() || offsets == null || offsets.equals(shown)) {
      return;
    }
    var unused =
        admin
            .alterConsumerGroupOffsets(options.group(), offsets)
            .all()
            .whenComplete(
                (done, failure) -> {
                  shown = failure == null ? offsets : Map.of();
                  isRefused = failure != null && !isPassing(failure);
                });
  }

  private static boolean isPassing(Throwable failure) {
    return failure instanceof RetriableException
        || failure.getCause() instanceof RetriableException;
  }
}
