package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hexlake.formats.Outage;
import io.hexlake.records.Delays;
import io.hexlake.records.EventTimes;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.RecordParser;
import io.hexlake.records.TopicClock;
import java.io.IOException;
import java.time.Duration;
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
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.TimestampType;

/**
 * Reads all partitions of a topic. Everything happens in the task's own thread, so offsets,
 * watermark and emitted rows always agree at a checkpoint.
 */
final class TopicReader implements SourceReader<RowData, Position> {
  /** Marks a record that is no event. Its value is a time, in milliseconds since 1970. */
  private static final String HEARTBEAT_HEADER = "hexlake-heartbeat";

  /** When any reader of this process last started or got a record. A job follows its slowest. */
  private static final AtomicLong LAST_ACTIVITY = new AtomicLong();

  private static final Duration BROKER_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration TIME_TO_REFUSE = Duration.ofSeconds(1);

  private final TopicOptions options;
  private final SourceReaderMetricGroup metrics;
  private final RecordParser parser;
  private final TopicClock clock;
  private final Pace pace;
  private final RecordRows rows;
  private final Map<Integer, StringData> sources = new HashMap<>();
  private final Outage registryOutage = new Outage();
  private final Delays delays = new Delays();

  private Position restored = Position.START;
  private Losses losses;
  private Minutes minutes;
  private StoredEvents stored;
  private TopicConsumer consumer;
  private Admin admin;
  private EndOffsets endOffsets;
  private Backlog backlog;
  private GroupOffsets group;
  private CompletableFuture<EndOffsets.Answer> question;
  private long askedAt;
  private boolean hasUnconfirmedRecords;
  private boolean isAdmitted;
  private volatile long lastRecordAt = System.currentTimeMillis();
  private volatile long lastAnswerAt = System.currentTimeMillis();

  TopicReader(TopicOptions options, SourceReaderMetricGroup metrics) {
    this.options = options;
    this.metrics = metrics;
    parser = options.format().parser(options.reading(), registryOutage);
    rows = new RecordRows(options.reading().measures());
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
    stored =
        new StoredEvents(
            options.storedEvents(), restored.refill(), options.reading().measures(), rows);
    consumer = new TopicConsumer(options, losses);
    backlog = new Backlog(clock, consumer::nextOffset, options.transactionWait());
    Map<String, Object> properties = new HashMap<>(options.clientProperties());
    properties.put("request.timeout.ms", (int) BROKER_TIMEOUT.toMillis());
    properties.put("default.api.timeout.ms", (int) BROKER_TIMEOUT.toMillis());
    admin = Admin.create(properties);
    endOffsets = new EndOffsets(options.topic(), admin);
    group = new GroupOffsets(options, admin);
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
    addMetrics();
  }

  private void addMetrics() {
    metrics.setPendingRecordsGauge(backlog::records);
    MetricGroup own = metrics.addGroup("hexlake");
    own.gauge("watermark", minutes::watermark);
    own.gauge("recordsLost", losses::records);
    own.gauge("lastRecordAt", () -> lastRecordAt);
    own.gauge("lastAnswerAt", () -> lastAnswerAt);
    own.gauge("transactionSince", backlog::transactionSince);
    own.gauge("registryWaitSince", registryOutage::since);
    own.gauge("registryStatus", registryOutage::status);
    own.gauge("groupRefused", () -> group.isRefused() ? 1 : 0);
    own.gauge("latenessFor99", () -> delays.latenessFor(99, System.currentTimeMillis()));
    Map.of("P50", 50.0, "P90", 90.0, "P99", 99.0, "P999", 99.9)
        .forEach(
            (name, percentile) ->
                own.gauge(
                    "delay" + name, () -> delays.delay(percentile, System.currentTimeMillis())));
  }

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) throws IOException {
    if (!stored.isDone()) {
      stored.sendSome(output, minutes.watermark());
      return InputStatus.MORE_AVAILABLE;
    }
    long now = System.currentTimeMillis();
    boolean hasRead = consumer.read(record -> emit(record, now, output));
    if (hasRead) {
      hasUnconfirmedRecords = true;
      isAdmitted = true;
      LAST_ACTIVITY.set(now);
    }
    boolean isWatermarkDue = question != null && question.isDone();
    if (isWatermarkDue) {
      takeAnswer(now);
    }
    if (question == null && pace.isQuestionDue(askedAt, LAST_ACTIVITY.get(), now)) {
      askedAt = now;
      question = endOffsets.ask(now, backlog.records() > 0);
    }
    backlog.reportCaughtUp();
    minutes.advance(clock.mark(), isWatermarkDue, output);
    return hasRead ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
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
    // A stream counts as started with its first checkpoint, so a refusal must come before that.
    if (!isAdmitted) {
      endOffsets.currentTopicId().ifPresent(this::checkTopicId);
      consumer.fetch(TIME_TO_REFUSE);
      isAdmitted = true;
    }
    // Kafka's consumer follows a topic's name, and would go on in one that has just been made anew.
    if (hasUnconfirmedRecords) {
      endOffsets.currentTopicId().ifPresent(this::checkTopicId);
      hasUnconfirmedRecords = false;
    }
    List<Position.Partition> partitions = new ArrayList<>();
    for (int number : consumer.partitions()) {
      partitions.add(
          new Position.Partition(
              options.label(), number, consumer.nextOffset(number), clock.recordMark(number)));
    }
    group.onCheckpoint(checkpointId, partitions);
    restored.partitions().stream()
        .filter(partition -> !partition.topic().equals(options.label()))
        .forEach(partitions::add);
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
    group.onCheckpointComplete(checkpointId);
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public void close() throws IOException {
    try (TopicConsumer unusedConsumer = consumer;
        StoredEvents unusedFile = stored) {
      if (admin != null) {
        admin.close(BROKER_TIMEOUT); // lets the group get the last offsets
      }
    }
  }

  /** Declines a record whose schema has not come yet. */
  private boolean emit(
      ConsumerRecord<byte[], byte[]> record, long now, ReaderOutput<RowData> output) {
    long sentAt = record.timestamp() < 0 ? now : Math.min(record.timestamp(), now);
    long heartbeat = heartbeatTime(record.headers().lastHeader(HEARTBEAT_HEADER));
    if (heartbeat != NEVER) {
      clock.onHeartbeat(record.partition(), heartbeat, sentAt, now);
      losses.onRecord(record.partition(), heartbeat);
      return true;
    }
    if (!parser.isReadyFor(record.value())) {
      return false;
    }
    if (lastRecordAt != now) {
      lastRecordAt = now; // a volatile write is dear
    }
    // Any other timestamp is from the producer's clock, which proves nothing.
    boolean hasBrokerTime = record.timestampType() == TimestampType.LOG_APPEND_TIME;
    long receivedAt = hasBrokerTime ? sentAt : now;
    ParsedRecord parsed = parser.parse(record.value());
    long time = parsed.epochMicros() / 1000;
    boolean hasTime =
        parsed.epochMicros() != EventTimes.NO_TIME
            && time <= receivedAt + TopicClock.MOST_MILLIS_AHEAD;
    boolean isLate = hasTime && minutes.isClosed(time);
    long watermark = minutes.watermark();
    long rowTime = watermark == NEVER ? receivedAt : watermark + 1;
    if (hasTime && watermark != NEVER) {
      delays.onEvent(time, watermark + 1 + options.allowedLateness(), now);
    }
    if (isLate) {
      clock.onLateEvent(now);
    } else if (hasTime) {
      if (hasBrokerTime) {
        clock.onEvent(record.partition(), time, sentAt, now);
      } else {
        clock.onProducersEvent(record.partition(), time, sentAt, now);
      }
      losses.onRecord(record.partition(), time);
      minutes.begin(time);
      rowTime = time;
    }
    StringData source = sources.get(record.partition());
    output.collect(
        rows.of(source, record.offset(), receivedAt, parser.payload(), parsed, isLate, rowTime));
    return true;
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
    EndOffsets.Answer answer = EndOffsets.outcome(question).orElse(null);
    question = null;
    if (answer == null) {
      backlog.onBrokerUnreachable();
      return;
    }
    checkTopicId(answer.topicId());
    lastAnswerAt = now;
    boolean hasNoOffsets = sources.isEmpty();
    for (int number : answer.ends().keySet()) {
      if (!sources.containsKey(number)) {
        addPartition(number, 0, NEVER);
        if (hasNoOffsets) {
          consumer.expectNothingOf(number);
        }
      }
    }
    backlog.onAnswer(answer);
    for (int number : consumer.partitions()) {
      consumer.setPaused(number, backlog.isTooFarAhead(number));
    }
  }
}
