package io.hexlake.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ListValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import io.hexlake.records.EventTimes;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.Part;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;

/** Damaged and oversized messages. tests/slow/test_formats.py has those of real serialisers. */
class BinaryRecordsTest {
  private static final Reading READING =
      new Reading(
          Map.of(Part.POINT, "loc", Part.ACTOR, "id"),
          false,
          new EventTimes(ZoneOffset.UTC, ""),
          List.of());
  private static final Schema SCHEMA =
      new Schema.Parser()
          .parse(
              """
              {"type": "record", "name": "Ping", "fields": [
                {"name": "id", "type": "string"},
                {"name": "loc", "type": {"type": "array", "items": "double"}},
                {"name": "nothings", "type": {"type": "array", "items": "null"}},
                {"name": "before", "type": ["null", "Ping"]}]}""");

  private final RecordParser avro =
      new AvroRecords(
          READING, new Schemas<>(id -> Optional.of(SCHEMA).filter(only -> id == 7), new Outage()));
  private final RecordParser protobuf = new ProtobufRecords(READING, null, Struct.getDescriptor());

  @Property(tries = 2000, seed = "1")
  void damageGivesAnEventOrKeepsTheBytesAndLeavesNothingBehind(
      @ForAll long seed, @ForAll boolean isAvro) throws IOException {
    Random random = new Random(seed);
    RecordParser parser = isAvro ? avro : protobuf;
    byte[] whole = isAvro ? inAvro(2, 3) : inProtobuf(2);
    byte[] damaged = whole.clone();
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      damaged[5 + random.nextInt(damaged.length - 5)] = (byte) random.nextInt();
    }
    if (parse(parser, damaged).problem() == null) {
      assertThat(new ObjectMapper().readTree(parser.payload()).isObject()).isTrue();
    } else {
      String kept = "base64:" + Base64.getEncoder().encodeToString(damaged);
      assertThat(parser.payload()).asString(UTF_8).isEqualTo(kept);
    }
    assertThat(parse(parser, whole))
        .isEqualTo(new ParsedRecord(null, EventTimes.NO_TIME, 48.0, 2.5, "vän", null, List.of()));
  }

  @Test
  void nestingAndSizeHaveLimits() throws IOException {
    assertThat(parse(avro, inAvro(60, 0)).problem()).isNull();
    assertThat(parse(avro, inAvro(70, 0)).problem()).isEqualTo("malformed");
    assertThat(parse(avro, inAvro(1, 2_000_000_000)).problem()).isEqualTo("too_large");
    assertThat(parse(protobuf, inProtobuf(60)).problem()).isNull();
    assertThat(parse(protobuf, inProtobuf(70)).problem()).isEqualTo("malformed");
    assertThat(parse(protobuf, new byte[70_000]).problem()).isEqualTo("too_large");
  }

  @Test
  void aMessageWithoutAKnownSchemaIsMalformed() throws IOException {
    byte[] message = inAvro(1, 0);
    message[4] = 8;
    assertThat(parse(avro, message).problem()).isEqualTo("malformed");
    assertThat(parse(avro, "{}".getBytes(UTF_8)).problem()).isEqualTo("malformed");
    assertThat(parse(avro, null).problem()).isEqualTo("malformed");
  }

  private static ParsedRecord parse(RecordParser parser, byte[] message) {
    while (!parser.isReadyFor(message)) {
      Thread.onSpinWait();
    }
    return parser.parse(message);
  }

  private static byte[] inAvro(int depth, long nothings) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(new byte[] {0, 0, 0, 0, 7});
    Encoder encoder = EncoderFactory.get().directBinaryEncoder(bytes, null);
    for (int left = depth; left > 0; left--) {
      encoder.writeString("vän");
      encoder.setItemCount(2);
      encoder.writeDouble(2.5);
      encoder.writeDouble(48);
      encoder.writeArrayEnd();
      encoder.setItemCount(nothings);
      encoder.writeArrayEnd();
      encoder.writeIndex(left > 1 ? 1 : 0);
    }
    return bytes.toByteArray();
  }

  private static byte[] inProtobuf(int depth) {
    ListValue.Builder point = ListValue.newBuilder();
    point.addValuesBuilder().setNumberValue(2.5);
    point.addValuesBuilder().setNumberValue(48);
    Struct ping = Struct.getDefaultInstance();
    for (int left = depth; left > 0; left--) {
      ping =
          Struct.newBuilder()
              .putFields("id", Value.newBuilder().setStringValue("vän").build())
              .putFields("loc", Value.newBuilder().setListValue(point).build())
              .putFields("before", Value.newBuilder().setStructValue(ping).build())
              .build();
    }
    return ping.toByteArray();
  }
}
