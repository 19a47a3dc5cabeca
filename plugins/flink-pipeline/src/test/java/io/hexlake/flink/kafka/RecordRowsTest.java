package io.hexlake.flink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexlake.formats.JsonRecords;
import io.hexlake.records.EventTimes;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.Part;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.junit.jupiter.api.Test;

class RecordRowsTest {
  private static final Map<Part, String> PATHS =
      Map.of(
          Part.TIME, "at",
          Part.LAT, "lat",
          Part.LNG, "lng",
          Part.ACTOR, "actor",
          Part.PRODUCT, "product");

  private final RecordRows rows = new RecordRows(List.of());
  private final RecordParser parser =
      new JsonRecords(new Reading(PATHS, false, new EventTimes(ZoneOffset.UTC, ""), List.of()));

  @Test
  void anEventKeepsItsMicrosecondsAndText() {
    String message =
        """
        {"at": "2024-03-01T10:00:00.123456Z", "lat": 48.85, "lng": 2.35, "product": "vélo"}""";
    RowData row = rowOf(message.getBytes(UTF_8));
    assertThat(row.getLong(1)).isEqualTo(7);
    assertThat(row.getTimestamp(3, 6).toInstant())
        .isEqualTo(Instant.parse("2024-03-01T10:00:00.123456Z"));
    assertThat(List.of(row.getDouble(4), row.getDouble(5))).containsExactly(48.85, 2.35);
    assertThat(row.getString(7).toString()).isEqualTo("vélo");
    assertThat(row.getString(9).toString()).isEqualTo(message);
    assertThat(nullColumns(row)).containsExactly(6, 8);
  }

  @Test
  void anUnreadableRecordHasNothingOfTheRowBeforeIt() {
    rowOf("{\"at\": 1709287200, \"lat\": 1, \"lng\": 2, \"actor\": 3}".getBytes(UTF_8));
    RowData row = rowOf(new byte[] {'a', (byte) 0xff});
    assertThat(nullColumns(row)).containsExactly(3, 4, 5, 6, 7);
    assertThat(row.getString(8).toString()).isEqualTo("malformed");
    assertThat(row.getString(9).toBytes()).isEqualTo("a\uFFFD".getBytes(UTF_8));
  }

  @Test
  void aPayloadIsCutAt64KiB() {
    byte[] message = new byte[70_000];
    Arrays.fill(message, (byte) 'x');
    assertThat(rowOf(message).getString(9).toBytes()).hasSize(65_536);
  }

  private RowData rowOf(byte[] message) {
    StringData source = StringData.fromString("kafka:rides:0");
    ParsedRecord parsed = parser.parse(message);
    return rows.of(source, 7, 1_000, parser.payload(), parsed, false, 2_000);
  }

  private static List<Integer> nullColumns(RowData row) {
    return IntStream.range(0, row.getArity()).filter(row::isNullAt).boxed().toList();
  }
}
