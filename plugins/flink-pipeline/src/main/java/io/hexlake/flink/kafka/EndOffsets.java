package io.hexlake.flink.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** Asks the broker which partitions a topic has and where they end, without blocking. */
final class EndOffsets implements AutoCloseable {
  /** Every record that was in the topic at {@code asOf} lies before these offsets. */
  record Answer(long asOf, Uuid topicId, Map<Integer, Long> endByPartition) {}

  private static final long MILLIS_BETWEEN_DESCRIPTIONS = 2_000;
  private static final int TIMEOUT_MILLIS = 3_000;

  private final String topic;
  private final Admin admin;
  private CompletableFuture<TopicDescription> description;
  private long describedAt;

  EndOffsets(TopicOptions options) {
    topic = options.topic();
    Map<String, Object> properties = new HashMap<>(options.clientProperties());
    properties.put("request.timeout.ms", TIMEOUT_MILLIS);
    properties.put("default.api.timeout.ms", TIMEOUT_MILLIS);
    admin = Admin.create(properties);
  }

  /** Call this again only once the last answer is in. */
  CompletableFuture<Answer> ask(long now) {
    if (description == null || now - describedAt > MILLIS_BETWEEN_DESCRIPTIONS) {
      describedAt = now;
      description = describe();
    }
    return description.thenCompose(described -> listEnds(described, now));
  }

  /** Unlike {@link #ask}, this waits. It is empty if the broker or the topic is not there. */
  Optional<Uuid> currentTopicId() {
    return Optional.ofNullable(
        describe().thenApply(TopicDescription::topicId).exceptionally(failure -> null).join());
  }

  private CompletableFuture<TopicDescription> describe() {
    return admin
        .describeTopics(List.of(topic))
        .topicNameValues()
        .get(topic)
        .toCompletionStage()
        .toCompletableFuture();
  }

  private CompletableFuture<Answer> listEnds(TopicDescription described, long asOf) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    for (var partition : described.partitions()) {
      request.put(new TopicPartition(topic, partition.partition()), OffsetSpec.latest());
    }
    return admin
        .listOffsets(request, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .thenApply(
            results -> {
              Map<Integer, Long> ends = new HashMap<>();
              results.forEach((partition, end) -> ends.put(partition.partition(), end.offset()));
              return new Answer(asOf, described.topicId(), ends);
            });
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
