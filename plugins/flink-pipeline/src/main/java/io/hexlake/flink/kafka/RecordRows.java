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
import io.hexlake.records.Measure;
import io.hexlake.records.ParsedRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;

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

  /** The precision of a measure's column, which holds 2^40. */
  private static final int MEASURE_DIGITS = 13;

  private final List<Measure> measures;

  /** Flink sends a binary row on as it is, where it would first convert any other. */
  private final BinaryRowData row;

  private final BinaryRowWriter writer;

  RecordRows(List<Measure> measures) {
    this.measures = measures;
    row = new BinaryRowData(COLUMN_COUNT + measures.size());
    writer = new BinaryRowWriter(row, 256);
  }

  /** Checks a table's columns. Returns, in their order, the decimals of those for measures. */
  static Map<String, Integer> measureColumns(DataType declared) {
    List<RowField> fields = ((RowType) declared.getLogicalType()).getFields();
    int fixed = Math.min(COLUMN_COUNT, fields.size());
    Map<String, Integer> decimals = new LinkedHashMap<>();
    for (RowField field : fields.subList(fixed, fields.size())) {
      if (field.getType() instanceof DecimalType type && type.getPrecision() == MEASURE_DIGITS) {
        decimals.put(field.getName(), type.getScale());
      }
    }
    String expected = COLUMNS.getLogicalType().asSerializableString();
    if (!new RowType(fields.subList(0, fixed)).asSerializableString().equals(expected)
        || fixed + decimals.size() < fields.size()) {
      throw new ValidationException(
          "A hexlake-kafka table must have the columns %s, and then a DECIMAL(%d, n) for each measure"
              .formatted(expected, MEASURE_DIGITS));
    }
    return decimals;
  }

  /** The row is valid until the next call. A stored event has no source and no payload. */
  RowData of(
      StringData source,
      long offset,
      long receivedAt,
      byte[] payload,
      ParsedRecord parsed,
      boolean isLate,
      long rowTime) {
    long micros = parsed.epochMicros();
    writer.reset();
    if (source == null) {
      writer.setNullAt(0);
    } else {
      writer.writeString(0, source);
    }
    writer.writeLong(1, offset);
    writer.writeTimestamp(2, TimestampData.fromEpochMillis(receivedAt), 3);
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
    write(9, payload);
    writer.writeBoolean(10, isLate);
    writer.writeTimestamp(11, TimestampData.fromEpochMillis(rowTime), 3);
    for (int index = 0; index < measures.size(); index++) {
      Long units = parsed.problem() == null ? parsed.units().get(index) : null;
      int decimals = measures.get(index).decimals();
      write(COLUMN_COUNT + index, units, decimals);
    }
    writer.complete();
    return row;
  }

  private void write(int column, Long units, int decimals) {
    if (units == null) {
      writer.setNullAt(column);
    } else {
      DecimalData value = DecimalData.fromUnscaledLong(units, MEASURE_DIGITS, decimals);
      writer.writeDecimal(column, value, MEASURE_DIGITS);
    }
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

  RowData tick(long rowTime, boolean hasLostRecords) {
    GenericRowData tick = new GenericRowData(row.getArity());
    tick.setField(PROBLEM, hasLostRecords ? StringData.fromString("lost") : null);
    tick.setField(COLUMN_COUNT - 1, TimestampData.fromEpochMillis(rowTime));
    return tick;
  }

  private static byte[] utf8(String value) {
    return value == null ? null : value.getBytes(UTF_8);
  }
}
