package io.hexlake.flink.kafka;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;

/** Asks the broker which partitions a reader has and where they end, without blocking. */
final class EndOffsets {
  /**
   * Every record that was in the topic at {@code asOf} lies before the ends.
   *
   * @param stableEnds where the oldest open transaction begins, or else the end
   */
  record Answer(long asOf, Uuid topicId, Map<Integer, Long> ends, Map<Integer, Long> stableEnds) {}

  private static final long MILLIS_BETWEEN_DESCRIPTIONS = 2_000;

  private final String topic;
  private final Share share;
  private final Admin admin;
  private CompletableFuture<TopicDescription> description;
  private long describedAt;

  EndOffsets(String topic, Share share, Admin admin) {
    this.share = share;
    this.topic = topic;
    this.admin = admin;
  }

  /** Waits for it. It is empty if the broker or the topic is not there, but a refusal is thrown. */
  static <T> Optional<T> outcome(CompletableFuture<T> question) {
    try {
      return Optional.of(question.join());
    } catch (CompletionException e) {
      Throwable cause = e.getCause();
      if (cause instanceof AuthenticationException || cause instanceof AuthorizationException) {
        throw new IllegalStateException("Kafka refuses Flink: " + cause.getMessage(), cause);
      }
      return Optional.empty();
    }
  }

  /** Call this again only once the last answer is in. Transactions take a second request. */
  CompletableFuture<Answer> ask(long now, boolean withTransactions) {
    if (description == null || now - describedAt > MILLIS_BETWEEN_DESCRIPTIONS) {
      describedAt = now;
      description = describe();
    }
    return description.thenCompose(
        described -> {
          var ends = list(described, READ_UNCOMMITTED);
          return ends.thenCombine(
              withTransactions ? list(described, READ_COMMITTED) : ends,
              (all, stable) -> new Answer(now, described.topicId(), all, stable));
        });
  }

  Optional<Uuid> currentTopicId() {
    return outcome(describe()).map(TopicDescription::topicId);
  }

  private CompletableFuture<TopicDescription> describe() {
    return admin
        .describeTopics(List.of(topic))
        .topicNameValues()
        .get(topic)
        .toCompletionStage()
        .toCompletableFuture();
  }

  private CompletableFuture<Map<Integer, Long>> list(
      TopicDescription described, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    for (var partition : described.partitions()) {
      if (share.has(partition.partition())) {
        request.put(new TopicPartition(topic, partition.partition()), OffsetSpec.latest());
      }
    }
    if (request.isEmpty()) {
      return CompletableFuture.completedFuture(Map.of());
    }
    return admin
        .listOffsets(request, new ListOffsetsOptions(isolation))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .thenApply(
            results -> {
              Map<Integer, Long> ends = new HashMap<>();
              results.forEach((partition, end) -> ends.put(partition.partition(), end.offset()));
              return ends;
            });
  }
}
