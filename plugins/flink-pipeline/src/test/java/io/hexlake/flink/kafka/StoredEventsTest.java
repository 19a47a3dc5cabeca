package io.hexlake.flink.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.hexlake.records.Measure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredEventsTest {
  private static final int EVENTS = 1500;
  private static final long TOPIC_WATERMARK = 20 * 60_000 - 1;
  private static final List<Measure> MEASURES = List.of(new Measure("fare", "", 2, ""));

  private final Sent sent = new Sent();
  private Path folder;

  /** One event a second, whose digest is its number. */
  @BeforeEach
  void writeEvents(@TempDir Path parent) throws IOException {
    folder = Files.createDirectory(parent.resolve("events"));
    String line = "{\"event_time\":\"%s\",\"digest\":%d,\"lat\":1.5,\"lng\":null,\"fare\":1E+1}";
    Files.write(
        folder.resolve("part-0"),
        LongStream.range(0, EVENTS)
            .mapToObj(n -> line.formatted(Instant.ofEpochSecond(n), n))
            .toList());
  }

  @Test
  void aRestoredReaderSendsEachEventOnce() throws IOException {
    StoredEvents first = open(StoredEvents.Progress.NONE);
    first.sendSome(sent, TOPIC_WATERMARK);
    assertThat(first.isDone()).isFalse();
    StoredEvents second = open(first.snapshot(1));
    second.sendSome(sent, TOPIC_WATERMARK);

    assertThat(sent.digests).isEqualTo(LongStream.range(0, EVENTS).boxed().toList());
    assertThat(sent.watermark).isEqualTo(TOPIC_WATERMARK);
    assertThat(open(second.snapshot(2)).isDone()).isTrue();
  }

  @Test
  void theFolderGoesOnlyOnceACheckpointHoldsAllEvents() throws IOException {
    StoredEvents stored = open(new StoredEvents.Progress("an earlier folder", 9, true));
    stored.sendSome(sent, TOPIC_WATERMARK);
    stored.snapshot(1);
    stored.sendSome(sent, TOPIC_WATERMARK);
    stored.snapshot(2);
    stored.onCheckpointComplete(1);
    assertThat(folder).exists();
    stored.onCheckpointComplete(2);
    assertThat(folder).doesNotExist();
    assertThat(sent.digests).hasSize(EVENTS);
  }

  private StoredEvents open(StoredEvents.Progress restored) {
    return new StoredEvents(
        folder.toUri().toString(), restored, MEASURES, new RecordRows(MEASURES));
  }

  private static final class Sent implements ReaderOutput<RowData> {
    final List<Long> digests = new ArrayList<>();
    long watermark = Long.MIN_VALUE;

    @Override
    public void collect(RowData row) {
      assertThat(row.getTimestamp(11, 3).getMillisecond()).isGreaterThan(watermark);
      assertThat(row.getDecimal(12, 13, 2).toUnscaledLong()).isEqualTo(1000);
      assertThat(row.isNullAt(0)).isTrue();
      digests.add(row.getLong(1));
    }

    @Override
    public void collect(RowData row, long timestamp) {
      collect(row);
    }

    @Override
    public void emitWatermark(Watermark mark) {
      watermark = mark.getTimestamp();
    }

    @Override
    public void markIdle() {}

    @Override
    public void markActive() {}

    @Override
    public SourceOutput<RowData> createOutputForSplit(String splitId) {
      return this;
    }

    @Override
    public void releaseOutputForSplit(String splitId) {}
  }
}
