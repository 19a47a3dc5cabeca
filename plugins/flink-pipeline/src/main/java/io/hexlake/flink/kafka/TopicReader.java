package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hexlake.records.EventTimes;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.RecordParser;
import io.hexlake.records.TopicClock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SourceReaderMetricGroup;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;

/**
 * Reads all partitions of a topic. Everything happens in the task's own thread, so offsets,
 * watermark and emitted rows always agree at a checkpoint.
 */
final class TopicReader implements SourceReader<RowData, Position> {
  /** Marks a record that is no event. Its value is a time, in milliseconds since 1970. */
  private static final String HEARTBEAT_HEADER = "hexlake-heartbeat";

  /** When any reader of this process last started or got a record. A job follows its slowest. */
  private static final AtomicLong LAST_ACTIVITY = new AtomicLong();

  /** A partition this far ahead of one with a backlog waits, which bounds the open minutes. */
  private static final long MOST_MILLIS_AHEAD_OF_BACKLOG = 5 * 60_000;

  private final TopicOptions options;
  private final SourceReaderMetricGroup metrics;
  private final RecordParser parser;
  private final TopicClock clock;
  private final Pace pace;
  private final RecordRows rows;
  private final Map<Integer, StringData> sources = new HashMap<>();

  /** By partition, the oldest answer from the broker whose end has not been read up to. */
  private final Map<Integer, EndOffsets.Answer> unreached = new HashMap<>();

  private Position restored = Position.START;
  private Losses losses;
  private Minutes minutes;
  private StoredEvents stored;
  private TopicConsumer consumer;
  private EndOffsets endOffsets;
  private CompletableFuture<EndOffsets.Answer> question;
  private long askedAt;
  private boolean hasUnconfirmedRecords;
  private volatile long backlog;
  private volatile long lastRecordAt = System.currentTimeMillis();
  private volatile long lastAnswerAt = System.currentTimeMillis();

  TopicReader(TopicOptions options, SourceReaderMetricGroup metrics) {
    this.options = options;
    this.metrics = metrics;
    parser = new RecordParser(options.fieldPaths(), options.zone(), options.measures());
    rows = new RecordRows(options.measures());
    pace = new Pace(options.watermarkInterval(), options.allowedLateness());
    clock =
        new TopicClock(options.followsWallClock(), options.allowedLateness(), options.idleTime());
  }

  /** Flink calls this with the restored state, before {@link #start}. */
  @Override
  public void addSplits(List<Position> splits) {
    restored = splits.get(0);
  }

  @Override
  public void start() {
    LAST_ACTIVITY.set(System.currentTimeMillis());
    long closed = options.closedBefore() > 0 ? options.closedBefore() - 1 : NEVER;
    losses = new Losses(restored.losses(), options.allowedLateness());
    minutes =
        new Minutes(Math.max(restored.watermark(), closed), restored.nextTick(), losses, rows);
    stored = new StoredEvents(options.storedEvents(), restored.refill(), options.measures(), rows);
    consumer = new TopicConsumer(options, losses);
    endOffsets = new EndOffsets(options);
    for (Position.Partition partition : restored.partitions()) {
      if (partition.topic().equals(options.label())) {
        addPartition(partition.number(), partition.nextOffset(), partition.recordMark());
      }
    }
    if (sources.isEmpty() && hasReadAnotherTopicOfThisName()) {
      losses.onLoss(Losses.WHOLE_TOPIC, 0, System.currentTimeMillis());
    }
    // At once, so that even the first checkpoint has them. A resumed job is not given them again.
    options
        .startOffsets()
        .forEach(
            (number, offset) -> {
              if (!sources.containsKey(number)) {
                addPartition(number, offset, NEVER);
              }
            });
    metrics.setPendingRecordsGauge(() -> backlog);
    MetricGroup own = metrics.addGroup("hexlake");
    own.gauge("watermark", minutes::watermark);
    own.gauge("recordsLost", losses::records);
    own.gauge("lastRecordAt", () -> lastRecordAt);
    own.gauge("lastAnswerAt", () -> lastAnswerAt);
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws IOException {
    if (!stored.isDone()) {
      stored.sendSome(output, minutes.watermark());
      return InputStatus.MORE_AVAILABLE;
    }
    ConsumerRecords<byte[], byte[]> records = consumer.poll();
    long now = System.currentTimeMillis();
    if (!records.isEmpty()) {
      hasUnconfirmedRecords = true;
      LAST_ACTIVITY.set(now);
    }
    for (ConsumerRecord<byte[], byte[]> record : records) {
      emit(record, now, output);
    }
    boolean isWatermarkDue = question != null && question.isDone();
    if (isWatermarkDue) {
      takeAnswer(now);
    }
    if (question == null && pace.isQuestionDue(askedAt, LAST_ACTIVITY.get(), now)) {
      askedAt = now;
      question = endOffsets.ask(now);
    }
    reportCaughtUp();
    minutes.advance(clock.mark(), isWatermarkDue, output);
    return records.isEmpty() ? InputStatus.NOTHING_AVAILABLE : InputStatus.MORE_AVAILABLE;
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    long pause = pace.millisUntilPoll(LAST_ACTIVITY.get(), System.currentTimeMillis());
    var woken = new CompletableFuture<Void>().completeOnTimeout(null, pause, MILLISECONDS);
    if (question != null) {
      var unused = question.whenComplete((answer, failure) -> woken.complete(null));
    }
    return woken;
  }

  @Override
  public List<Position> snapshotState(long checkpointId) {
    // Kafka's consumer follows a topic's name, and would go on in one that has just been made anew.
    if (hasUnconfirmedRecords) {
      endOffsets.currentTopicId().ifPresent(this::checkTopicId);
      hasUnconfirmedRecords = false;
    }
    List<Position.Partition> partitions = new ArrayList<>(restored.partitions());
    partitions.removeIf(partition -> partition.topic().equals(options.label()));
    for (int number : consumer.partitions()) {
      partitions.add(
          new Position.Partition(
              options.label(), number, consumer.nextOffset(number), clock.recordMark(number)));
    }
    return List.of(
        new Position(
            minutes.watermark(),
            minutes.nextTick(),
            losses.state(),
            partitions,
            stored.snapshot(checkpointId)));
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) throws IOException {
    stored.onCheckpointComplete(checkpointId);
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws IOException {
    try (EndOffsets unusedAdmin = endOffsets;
        TopicConsumer unusedConsumer = consumer;
        StoredEvents unusedFile = stored) {
      // Closes all, also if one is null or fails.
    }
  }

  private void emit(ConsumerRecord<byte[], byte[]> record, long now, ReaderOutput<RowData> output) {
    // Unless the topic uses LogAppendTime, the timestamp is from the producer's clock.
    long brokerTime = record.timestamp() < 0 ? now : Math.min(record.timestamp(), now);
    long heartbeat = heartbeatTime(record.headers().lastHeader(HEARTBEAT_HEADER));
    if (heartbeat != NEVER) {
      clock.onHeartbeat(record.partition(), heartbeat, brokerTime, now);
      losses.onRecord(record.partition(), heartbeat);
      return;
    }
    if (lastRecordAt != now) {
      lastRecordAt = now; // a volatile write is dear
    }
    ParsedRecord parsed = parser.parse(record.value());
    long time = parsed.epochMicros() / 1000;
    boolean hasTime =
        parsed.epochMicros() != EventTimes.NO_TIME
            && time <= brokerTime + TopicClock.MOST_MILLIS_AHEAD;
    boolean isLate = hasTime && minutes.isClosed(time);
    long rowTime = minutes.watermark() == NEVER ? brokerTime : minutes.watermark() + 1;
    if (isLate) {
      clock.onLateEvent(now);
    } else if (hasTime) {
      clock.onEvent(record.partition(), time, brokerTime, now);
      losses.onRecord(record.partition(), time);
      minutes.begin(time);
      rowTime = time;
    }
    StringData source = sources.get(record.partition());
    output.collect(
        rows.of(source, record.offset(), brokerTime, record.value(), parsed, isLate, rowTime));
  }

  private static long heartbeatTime(Header header) {
    if (header == null || header.value() == null) {
      return NEVER;
    }
    String text = new String(header.value(), US_ASCII);
    return text.matches("[0-9]{1,15}") ? Long.parseLong(text) : NEVER;
  }

  private boolean hasReadAnotherTopicOfThisName() {
    return restored.partitions().stream()
        .anyMatch(partition -> partition.topic().replaceFirst("@.*", "").equals(options.topic()));
  }

  private void checkTopicId(Uuid id) {
    String found =
        "%016x%016x".formatted(id.getMostSignificantBits(), id.getLeastSignificantBits());
    if (!options.topicId().isEmpty() && !found.equals(options.topicId())) {
      throw new IllegalStateException(
          "The topic %s was deleted and made anew. %s"
              .formatted(options.topic(), TopicConsumer.WAY_OUT));
    }
  }

  private void addPartition(int number, long offset, long recordMark) {
    consumer.add(number, offset);
    clock.addPartition(number, recordMark);
    String source = "kafka:" + options.label() + ":" + number;
    sources.put(number, StringData.fromBytes(source.getBytes(UTF_8)));
  }

  private void takeAnswer(long now) {
    EndOffsets.Answer answer = question.exceptionally(failure -> null).join();
    question = null;
    if (answer == null) {
      clock.onBrokerUnreachable();
      unreached.clear();
      return;
    }
    checkTopicId(answer.topicId());
    lastAnswerAt = now;
    boolean hasNoOffsets = sources.isEmpty();
    long unread = 0;
    long slowest = Long.MAX_VALUE;
    for (Map.Entry<Integer, Long> end : answer.endByPartition().entrySet()) {
      int number = end.getKey();
      if (!sources.containsKey(number)) {
        addPartition(number, 0, NEVER);
        if (hasNoOffsets) {
          consumer.expectNothingOf(number);
        }
      }
      unreached.putIfAbsent(number, answer);
      if (end.getValue() > consumer.nextOffset(number)) {
        unread += end.getValue() - consumer.nextOffset(number);
        slowest = Math.min(slowest, clock.recordMark(number));
      }
    }
    backlog = unread;
    for (int number : consumer.partitions()) {
      long mark = clock.recordMark(number);
      consumer.setPaused(number, mark != NEVER && mark - MOST_MILLIS_AHEAD_OF_BACKLOG > slowest);
    }
  }

  private void reportCaughtUp() {
    unreached
        .entrySet()
        .removeIf(
            entry -> {
              int number = entry.getKey();
              EndOffsets.Answer answer = entry.getValue();
              boolean isReached =
                  consumer.nextOffset(number) >= answer.endByPartition().get(number);
              if (isReached) {
                clock.onCaughtUp(number, answer.asOf());
              }
              return isReached;
            });
  }
}
