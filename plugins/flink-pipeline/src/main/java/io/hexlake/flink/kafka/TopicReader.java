package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.hexlake.formats.Outage;
import io.hexlake.records.Delays;
import io.hexlake.records.EventTimes;
import io.hexlake.records.Measure;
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
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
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
 * Reads one task's share of a topic's partitions. Everything happens in the task's own thread, so
 * offsets, watermark and emitted rows always agree at a checkpoint.
 *
 * <p>Its watermark closes no minute that another reader has open. So an event is late only if all
 * partitions have passed its minute, whichever task reads them.
 */
final class TopicReader implements AutoCloseable {
  /** Marks a record that is no event. Its value is a time, in milliseconds since 1970. */
  private static final String HEARTBEAT_HEADER = "hexlake-heartbeat";

  /** When any reader of this process last started or got a record. A job follows its slowest. */
  private static final AtomicLong LAST_ACTIVITY = new AtomicLong();

  /** Word through the JobManager is dear, so only a new minute is told of at once. */
  private static final long MILLIS_BETWEEN_TELLING = 1_500;

  /** Further behind, nobody waits for a minute, and a checkpoint for each would slow the job. */
  private static final long MILLIS_LIVE = 90_000;

  private static final Duration BROKER_TIMEOUT = Duration.ofSeconds(3);
  private static final Duration TIME_TO_REFUSE = Duration.ofSeconds(1);

  private final TopicOptions options;
  private final Share share;
  private final Consumer<SourceEvent> toOthers;
  private final RecordParser parser;
  private final TopicClock clock;
  private final Pace pace;
  private final RecordRows rows;
  private final Losses losses;
  private final Minutes minutes;
  private final StoredEvents stored;
  private final TopicConsumer consumer;
  private final Admin admin;
  private final EndOffsets endOffsets;
  private final Backlog backlog;
  private final GroupOffsets group;
  private final Map<Integer, StringData> sources = new HashMap<>();
  private final List<Position.Partition> ofEarlierTopics = new ArrayList<>();
  private final Outage registryOutage = new Outage();
  private final Delays delays = new Delays();

  private CompletableFuture<Void> woken = new CompletableFuture<>();
  private CompletableFuture<EndOffsets.Answer> question;
  private long askedAt;
  private long toldAt;
  private Standing told = Standing.UNKNOWN;
  private long earliestEvent = NEVER;
  private boolean hasOffsets;
  private boolean hasAnswer;
  private boolean isPaused;
  private boolean hasUnconfirmedRecords;
  private boolean isAdmitted;
  private volatile Standing others;
  private volatile long lastRecordAt = System.currentTimeMillis();
  private volatile long lastAnswerAt = System.currentTimeMillis();

  /** The position is that of the whole topic. */
  TopicReader(
      TopicOptions options, Share share, Position restored, Consumer<SourceEvent> toOthers) {
    LAST_ACTIVITY.set(System.currentTimeMillis());
    this.options = options;
    this.share = share;
    this.toOthers = toOthers;
    others = share.readers() == 1 ? Standing.NOBODY : Standing.UNKNOWN;
    List<Measure> measures = options.reading().measures();
    parser = options.format().parser(options.reading(), registryOutage);
    rows = new RecordRows(measures);
    pace = new Pace(options.watermarkInterval(), options.allowedLateness());
    clock =
        new TopicClock(options.followsWallClock(), options.allowedLateness(), options.idleTime());
    losses = new Losses(restored.losses().within(share), options.allowedLateness());
    long closed = options.closedBefore() > 0 ? options.closedBefore() - 1 : NEVER;
    long watermark = Math.max(restored.watermark(), closed);
    minutes = new Minutes(watermark, restored.nextTick(), losses, rows, share.leads());
    String folder = share.leads() ? options.storedEvents() : "";
    stored = new StoredEvents(folder, restored.refill(), measures, rows);
    consumer = new TopicConsumer(options, losses);
    backlog = new Backlog(clock, consumer::nextOffset, options.transactionWait());
    Map<String, Object> properties = new HashMap<>(options.clientProperties());
    properties.put("request.timeout.ms", (int) BROKER_TIMEOUT.toMillis());
    properties.put("default.api.timeout.ms", (int) BROKER_TIMEOUT.toMillis());
    admin = Admin.create(properties);
    endOffsets = new EndOffsets(options.topic(), share, admin);
    group = new GroupOffsets(options, admin);
    takeOver(restored.partitions());
  }

  private void takeOver(List<Position.Partition> restored) {
    for (Position.Partition partition : restored) {
      if (partition.topic().equals(options.label())) {
        addPartition(partition.number(), partition.nextOffset(), partition.recordMark());
      } else if (share.leads()) {
        ofEarlierTopics.add(partition);
      }
    }
    if (!hasOffsets && ofEarlierTopics.stream().anyMatch(this::hasThisName)) {
      losses.onLoss(Losses.WHOLE_TOPIC, 0, System.currentTimeMillis());
    }
    // At once, so that even the first checkpoint has them. A resumed job is not given them again.
    options.startOffsets().forEach((number, offset) -> addPartition(number, offset, NEVER));
  }

  void addMetrics(SourceReaderMetricGroup metrics) {
    metrics.setPendingRecordsGauge(backlog::records);
    MetricGroup own = metrics.addGroup("hexlake");
    own.gauge("watermark", minutes::watermark);
    own.gauge("recordsLost", losses::records);
    own.gauge("lastRecordAt", () -> lastRecordAt);
    own.gauge("lastAnswerAt", () -> lastAnswerAt);
    own.gauge(
        "transactionSince",
        () -> Standing.earlier(backlog.transactionSince(), others.transactionSince(), 0));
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

  /** Returns whether there may be more to read at once. */
  boolean poll(ReaderOutput<RowData> output) throws IOException {
    if (!stored.isDone()) {
      stored.sendSome(output, minutes.watermark());
      return true;
    }
    long now = System.currentTimeMillis();
    boolean hasRead = consumer.read(record -> emit(record, now, output));
    if (hasRead) {
      hasUnconfirmedRecords = true;
      isAdmitted = true;
      LAST_ACTIVITY.set(now);
    }
    boolean isAnswered = question != null && question.isDone();
    if (isAnswered) {
      takeAnswer(now);
    }
    if (question == null && pace.isQuestionDue(askedAt, LAST_ACTIVITY.get(), now)) {
      askedAt = now;
      question = endOffsets.ask(now, backlog.records() > 0);
    }
    backlog.reportCaughtUp();
    long mark = hasAnswer && sources.isEmpty() ? Long.MAX_VALUE : clock.mark();
    if (share.readers() > 1) {
      tellOthers(mark, isAnswered && (isPaused || now - toldAt >= MILLIS_BETWEEN_TELLING), now);
    }
    long wasOpen = Standing.firstOpenMinute(minutes.watermark());
    minutes.advance(Math.min(mark, others.latestWatermark()), isAnswered, output);
    long isOpen = Standing.firstOpenMinute(minutes.watermark());
    if (isOpen > wasOpen && now - minutes.watermark() < options.allowedLateness() + MILLIS_LIVE) {
      toOthers.accept(new TopicCoordinator.Closed(isOpen - 1));
    }
    return hasRead;
  }

  CompletableFuture<Void> nextPoll() {
    long pause = pace.millisUntilPoll(lastRecordAt, System.currentTimeMillis());
    var next = new CompletableFuture<Void>().completeOnTimeout(null, pause, MILLISECONDS);
    if (question != null) {
      var unused = question.whenComplete((answer, failure) -> next.complete(null));
    }
    woken = next;
    return next;
  }

  void onOthers(Standing standing) {
    others = standing;
    clock.onOthers(standing.activity());
    losses.onOthers(standing);
    if (standing.earliestEvent() != NEVER && !minutes.isClosed(standing.earliestEvent())) {
      minutes.begin(standing.earliestEvent());
    }
    pauseThoseAhead();
    woken.complete(null);
  }

  private void tellOthers(long mark, boolean isDue, long now) {
    Standing own =
        new Standing(
            mark,
            backlog.slowestMark(),
            clock.activity(),
            earliestEvent,
            losses.latest(),
            backlog.transactionSince());
    if (isDue || own.isNewsAfter(told)) {
      told = own;
      toldAt = now;
      toOthers.accept(own);
    }
  }

  Position snapshot(long checkpointId) {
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
    partitions.addAll(ofEarlierTopics);
    long firstMinute = earliestEvent == NEVER ? NEVER : Math.floorDiv(earliestEvent, 60_000);
    return new Position(
        share.leads() ? minutes.watermark() : NEVER,
        share.leads() ? minutes.nextTick() : firstMinute,
        losses.state(),
        partitions,
        stored.snapshot(checkpointId));
  }

  void onCheckpointComplete(long checkpointId) throws IOException {
    stored.onCheckpointComplete(checkpointId);
    group.onCheckpointComplete(checkpointId);
  }

  @Override
  public void close() throws IOException {
    try (consumer;
        stored) {
      admin.close(BROKER_TIMEOUT); // lets the group get the last offsets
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
      earliestEvent = Standing.earlier(earliestEvent, time, NEVER);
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

  private boolean hasThisName(Position.Partition partition) {
    return partition.topic().replaceFirst("@.*", "").equals(options.topic());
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

  /** Unless it is another reader's, or was added before. */
  private void addPartition(int number, long offset, long recordMark) {
    hasOffsets = true;
    if (!share.has(number) || sources.containsKey(number)) {
      return;
    }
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
    hasAnswer = true;
    boolean hasNoOffsets = !hasOffsets;
    for (int number : answer.ends().keySet()) {
      if (!sources.containsKey(number)) {
        addPartition(number, 0, NEVER);
        if (hasNoOffsets) {
          consumer.expectNothingOf(number);
        }
      }
    }
    backlog.onAnswer(answer);
    pauseThoseAhead();
  }

  private void pauseThoseAhead() {
    isPaused = false;
    for (int number : consumer.partitions()) {
      boolean isAhead = backlog.isTooFarAhead(number, others.backlogMark());
      consumer.setPaused(number, isAhead);
      isPaused |= isAhead;
    }
  }
}
