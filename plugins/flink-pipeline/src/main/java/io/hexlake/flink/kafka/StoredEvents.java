package io.hexlake.flink.kafka;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.hexlake.records.Measure;
import io.hexlake.records.ParsedRecord;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.data.RowData;

/**
 * Refills a job's empty windows before its topic is read. sql/pipeline/stream/stored_events.sql has
 * written the events into one file of a folder, in the order of their times.
 *
 * <p>The folder is deleted once a checkpoint holds all its events. So whoever finds the file knows
 * that the saved windows are not whole.
 */
final class StoredEvents implements AutoCloseable {
  /** How many of a folder's events have been sent. */
  record Progress(String folder, long sent, boolean isDone) implements Serializable {
    static final Progress NONE = new Progress("", 0, true);
  }

  private static final int EVENTS_AT_ONCE = 1000;
  private static final long MINUTE = 60_000;

  private final String folder;
  private final List<Measure> measures;
  private final RecordRows rows;
  private final Map<String, String> fields = new HashMap<>();
  private JsonParser parser;
  private long sent;
  private boolean isDone;
  private long announced = Long.MIN_VALUE;
  private long firstWholeCheckpoint = Long.MAX_VALUE;
  private boolean isDeleted;

  StoredEvents(String folder, Progress restored, List<Measure> measures, RecordRows rows) {
    this.folder = folder;
    this.measures = measures;
    this.rows = rows;
    boolean isResumed = restored.folder.equals(folder);
    sent = isResumed ? restored.sent : 0;
    isDone = folder.isEmpty() || (isResumed && restored.isDone);
    isDeleted = folder.isEmpty();
  }

  boolean isDone() {
    return isDone;
  }

  /** Watermarks follow the events, which bounds the open minutes, but never pass the topic's. */
  void sendSome(ReaderOutput<RowData> output, long topicWatermark) throws IOException {
    if (parser == null) {
      open();
    }
    for (int left = EVENTS_AT_ONCE; left > 0 && !isDone; left--) {
      if (!readNext()) {
        isDone = true;
        close();
        return;
      }
      ParsedRecord event = event();
      long time = event.epochMicros() / 1000;
      long mark = Math.min(time - time % MINUTE - 1, topicWatermark);
      if (mark > announced) {
        announced = mark;
        output.emitWatermark(new Watermark(mark));
      }
      long digest = Long.parseLong(fields.get("digest"));
      output.collect(rows.of(null, digest, time, null, event, false, time));
      sent++;
    }
  }

  Progress snapshot(long checkpointId) {
    if (isDone) {
      firstWholeCheckpoint = Math.min(firstWholeCheckpoint, checkpointId);
    }
    return new Progress(folder, sent, isDone);
  }

  void onCheckpointComplete(long checkpointId) throws IOException {
    if (!isDeleted && checkpointId >= firstWholeCheckpoint) {
      Path path = new Path(folder);
      path.getFileSystem().delete(path, true);
      isDeleted = true;
    }
  }

  @Override
  public void close() throws IOException {
    if (parser != null) {
      parser.close();
    }
  }

  /** Without events, there may be no file or no folder. */
  private void open() throws IOException {
    Path path = new Path(folder);
    parser = new JsonFactory().createParser("");
    if (path.getFileSystem().exists(path)) {
      for (FileStatus file : path.getFileSystem().listStatus(path)) {
        if (file.getPath().getName().startsWith("part-")) {
          parser = new JsonFactory().createParser(path.getFileSystem().open(file.getPath()));
          break;
        }
      }
    }
    for (long skipped = 0; skipped < sent; skipped++) {
      if (!readNext()) {
        throw new IOException("The stored events in %s are gone".formatted(folder));
      }
    }
  }

  private boolean readNext() throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      return false;
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      fields.put(name, parser.nextToken() == JsonToken.VALUE_NULL ? null : parser.getText());
    }
    return true;
  }

  private ParsedRecord event() {
    Instant time = Instant.parse(fields.get("event_time"));
    return new ParsedRecord(
        null,
        time.getEpochSecond() * 1_000_000 + time.getNano() / 1000,
        degrees("lat"),
        degrees("lng"),
        fields.get("actor_id"),
        fields.get("product"),
        measures.stream().map(each -> each.storedUnits(fields.get(each.column()))).toList());
  }

  private Double degrees(String name) {
    return fields.get(name) == null ? null : Double.valueOf(fields.get(name));
  }
}
