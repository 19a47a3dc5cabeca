package io.hexlake.flink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BOOLEAN;
import static org.apache.flink.table.api.DataTypes.DOUBLE;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP_LTZ;

import io.hexlake.records.EventTimes;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.RecordParser;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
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
  private static final int PROBLEM = 8;

  /** Flink sends a binary row on as it is, where it would first convert any other. */
  private final BinaryRowData row = new BinaryRowData(COLUMN_COUNT);

  private final BinaryRowWriter writer = new BinaryRowWriter(row, 256);

  static void checkColumns(DataType declared) {
    String expected = COLUMNS.getLogicalType().asSerializableString();
    if (!declared.nullable().getLogicalType().asSerializableString().equals(expected)) {
      throw new ValidationException("A hexlake-kafka table must have the columns " + expected);
    }
  }

  /** The row is valid until the next call. */
  RowData of(
      StringData source,
      long offset,
      long brokerTime,
      byte[] message,
      ParsedRecord parsed,
      boolean isLate,
      long rowTime) {
    long micros = parsed.epochMicros();
    writer.reset();
    writer.writeString(0, source);
    writer.writeLong(1, offset);
    writer.writeTimestamp(2, TimestampData.fromEpochMillis(brokerTime), 3);
    writer.writeTimestamp(
        3,
        micros == EventTimes.NO_TIME
            ? null
            : TimestampData.fromEpochMillis(micros / 1000, (int) (micros % 1000) * 1000),
        6);
    write(4, parsed.lat());
    write(5, parsed.lng());
    write(6, utf8(parsed.actor()));
    write(7, utf8(parsed.product()));
    write(PROBLEM, utf8(parsed.problem()));
    write(9, payload(message, parsed));
    writer.writeBoolean(10, isLate);
    writer.writeTimestamp(11, TimestampData.fromEpochMillis(rowTime), 3);
    writer.complete();
    return row;
  }

  private void write(int column, Double value) {
    if (value == null) {
      writer.setNullAt(column);
    } else {
      writer.writeDouble(column, value);
    }
  }

  /** A string is laid out as its bytes are. */
  private void write(int column, byte[] text) {
    if (text == null) {
      writer.setNullAt(column);
    } else {
      writer.writeBinary(column, text);
    }
  }

  static RowData tick(long rowTime, boolean hasLostRecords) {
    GenericRowData row = new GenericRowData(COLUMN_COUNT);
    row.setField(PROBLEM, hasLostRecords ? StringData.fromString("lost") : null);
    row.setField(COLUMN_COUNT - 1, TimestampData.fromEpochMillis(rowTime));
    return row;
  }

  /** Decoding replaces what is not UTF-8, which a Parquet string must not hold. */
  private static byte[] payload(byte[] message, ParsedRecord parsed) {
    if (message == null || parsed.problem() == null) {
      return message;
    }
    return utf8(new String(message, 0, Math.min(message.length, RecordParser.MAX_BYTES), UTF_8));
  }

  private static byte[] utf8(String value) {
    return value == null ? null : value.getBytes(UTF_8);
  }
}
