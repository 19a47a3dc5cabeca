package io.hexlake.flink.kafka;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** Kafka's consumer on one topic, with offsets that belong to Flink's state and to no group. */
final class TopicConsumer implements AutoCloseable {
  static final String WAY_OUT =
      "Its offsets name other records now. To go on with it, run `hexlake stream stop`, and then"
          + " `hexlake stream start --new-topic`.";

  /** Its end also passes transaction markers and aborted records, which are never delivered. */
  private record Batch(int partition, List<ConsumerRecord<byte[], byte[]>> records, long end) {}

  private final Deque<Batch> fetched = new ArrayDeque<>();
  private final String topic;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Map<Integer, Long> nextOffsets = new TreeMap<>();
  private final Set<Integer> fromOldest = new HashSet<>();
  private final Losses losses;

  TopicConsumer(TopicOptions options, Losses losses) {
    this.topic = options.topic();
    this.losses = losses;
    Map<String, Object> properties = new HashMap<>(options.clientProperties());
    properties.putIfAbsent("max.poll.records", 2000);
    properties.put("enable.auto.commit", false);
    properties.put("auto.offset.reset", "none");
    properties.put("isolation.level", "read_committed");
    properties.put("allow.auto.create.topics", false);
    consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  Set<Integer> partitions() {
    return nextOffsets.keySet();
  }

  void add(int partition, long offset) {
    nextOffsets.put(partition, offset);
    consumer.assign(partitions().stream().map(this::named).toList());
    consumer.seek(named(partition), offset);
  }

  /** Whatever the broker has deleted before the partition is first read is then no loss. */
  void expectNothingOf(int partition) {
    fromOldest.add(partition);
  }

  /**
   * Offers records until the taker declines one, which is then the first to be offered next time.
   * Never waits for records. Returns whether any was taken.
   */
  boolean read(Predicate<ConsumerRecord<byte[], byte[]>> taker) {
    fetch(Duration.ZERO);
    boolean hasTaken = false;
    while (!fetched.isEmpty()) {
      Batch batch = fetched.remove();
      List<ConsumerRecord<byte[], byte[]>> records = batch.records();
      for (int index = 0; index < records.size(); index++) {
        if (!taker.test(records.get(index))) {
          nextOffsets.put(batch.partition(), records.get(index).offset());
          fetched.push(
              new Batch(batch.partition(), records.subList(index, records.size()), batch.end()));
          return hasTaken;
        }
        hasTaken = true;
      }
      nextOffsets.put(batch.partition(), batch.end());
    }
    return hasTaken;
  }

  /** Waits so long for records, unless some are left. Throws if the broker refuses to give any. */
  void fetch(Duration wait) {
    if (nextOffsets.isEmpty() || !fetched.isEmpty()) {
      return;
    }
    try {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(wait);
      records
          .nextOffsets()
          .forEach(
              (key, next) ->
                  fetched.add(
                      new Batch(
                          key.partition(), new ArrayList<>(records.records(key)), next.offset())));
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach(this::skipDeleted);
    }
  }

  long nextOffset(int partition) {
    return nextOffsets.get(partition);
  }

  void setPaused(int partition, boolean isPaused) {
    if (isPaused) {
      consumer.pause(List.of(named(partition)));
    } else {
      consumer.resume(List.of(named(partition)));
    }
  }

  private void skipDeleted(TopicPartition partition, long wanted) {
    long oldest = consumer.beginningOffsets(List.of(partition)).get(partition);
    if (oldest <= wanted) {
      throw new IllegalStateException(
          ("Partition %d of %s ends before offset %d, which was read already. The topic was cut or"
                  + " made anew. %s")
              .formatted(partition.partition(), topic, wanted, WAY_OUT));
    }
    if (wanted > 0 || !fromOldest.contains(partition.partition())) {
      losses.onLoss(partition.partition(), oldest - wanted, System.currentTimeMillis());
    }
    nextOffsets.put(partition.partition(), oldest);
    consumer.seek(partition, oldest);
  }

  private TopicPartition named(int partition) {
    return new TopicPartition(topic, partition);
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
