package io.hexlake.flink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BOOLEAN;
import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP_LTZ;

import io.hexlake.core.stream.EventTimes;
import io.hexlake.core.stream.ParsedRecord;
import io.hexlake.core.stream.RecordParser;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;

/** The rows of a topic's table. sql/pipeline/stream/records.sql says what each column means. */
final class RecordRows {
  private static final DataType COLUMNS =
      ROW(
          FIELD("source", STRING()),
          FIELD("position", BIGINT()),
          FIELD("received_at", TIMESTAMP_LTZ(3)),
          FIELD("event_time", TIMESTAMP_LTZ(6)),
          FIELD("lat", DOUBLE()),
          FIELD("lng", DOUBLE()),
          FIELD("actor_id", STRING()),
          FIELD("product", STRING()),
          FIELD("problem", STRING()),
          FIELD("payload", STRING()),
          FIELD("is_late", BOOLEAN()),
          FIELD("row_time", TIMESTAMP_LTZ(3)));
  private static final int COLUMN_COUNT = COLUMNS.getChildren().size();

  private RecordRows() {}

  static void checkColumns(DataType declared) {
    String expected = COLUMNS.getLogicalType().asSerializableString();
    if (!declared.nullable().getLogicalType().asSerializableString().equals(expected)) {
      throw new ValidationException("A hexlake-kafka table must have the columns " + expected);
    }
  }

  static RowData of(
      StringData source,
      long offset,
      long brokerTime,
      byte[] message,
      ParsedRecord parsed,
      boolean isLate,
      long rowTime) {
    long micros = parsed.epochMicros();
    return GenericRowData.of(
        source,
        offset,
        TimestampData.fromEpochMillis(brokerTime),
        micros == EventTimes.NO_TIME
            ? null
            : TimestampData.fromEpochMillis(micros / 1000, (int) (micros % 1000) * 1000),
        parsed.lat(),
        parsed.lng(),
        text(parsed.actor()),
        text(parsed.product()),
        text(parsed.problem()),
        payload(message, parsed),
        isLate,
        TimestampData.fromEpochMillis(rowTime));
  }

  static RowData tick(long rowTime) {
    GenericRowData row = new GenericRowData(COLUMN_COUNT);
    row.setField(COLUMN_COUNT - 1, TimestampData.fromEpochMillis(rowTime));
    return row;
  }

  /** Decoding replaces what is not UTF-8, which a Parquet string must not hold. */
  private static StringData payload(byte[] message, ParsedRecord parsed) {
    if (message == null) {
      return null;
    }
    if (parsed.problem() == null) {
      return StringData.fromBytes(message);
    }
    return text(new String(message, 0, Math.min(message.length, RecordParser.MAX_BYTES), UTF_8));
  }

  static StringData text(String value) {
    return value == null ? null : StringData.fromBytes(value.getBytes(UTF_8));
  }
}
