package io.hexlake.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.MICROS;

import io.hexlake.records.Field;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Reads framed Avro, each message with the schema that it was written with. */
final class AvroRecords implements RecordParser {
  private final Transcript transcript;
  private final Schemas<Schema> schemas;
  private BinaryDecoder decoder;

  AvroRecords(Reading reading, Schemas<Schema> schemas) {
    transcript = new Transcript(reading);
    this.schemas = schemas;
  }

  /** With the named types of the schemas that it refers to. */
  static Schema parseSchema(Registry.Entry entry) {
    Schema.Parser parser = new Schema.Parser().setValidateDefaults(false);
    entry.references().values().forEach(parser::parse);
    return parser.parse(entry.schema());
  }

  @Override
  public boolean isReadyFor(byte[] message) {
    return schemas.isReadyFor(message);
  }

  @Override
  public ParsedRecord parse(byte[] message) {
    return transcript.parse(
        message,
        root -> {
          Schema schema = schemas.of(message);
          int length = message.length - Messages.FRAME_BYTES;
          decoder =
              DecoderFactory.get().binaryDecoder(message, Messages.FRAME_BYTES, length, decoder);
          read(schema, root);
          if (!decoder.isEnd()) {
            throw new IOException("The message is longer than its schema says");
          }
        });
  }

  @Override
  public byte[] payload() {
    return transcript.payload();
  }

  /** A union is the value of its branch, so a path is the same for a field that is optional. */
  private void read(Schema schema, Field field) throws IOException {
    switch (schema.getType()) {
      case UNION -> read(schema.getTypes().get(decoder.readIndex()), field);
      case RECORD -> {
        transcript.startObject(field);
        for (Schema.Field member : schema.getFields()) {
          read(member.schema(), transcript.name(field, member.name()));
        }
        transcript.endObject();
      }
      case MAP -> readMap(schema.getValueType(), field);
      case ARRAY -> readArray(schema.getElementType(), field);
      default -> transcript.value(field, logical(schema, scalar(schema)));
    }
  }

  private void readMap(Schema values, Field field) throws IOException {
    transcript.startObject(field);
    for (long block = decoder.readMapStart(); block > 0; block = decoder.mapNext()) {
      for (long left = block; left > 0; left--) {
        read(values, transcript.key(field, text()));
      }
    }
    transcript.endObject();
  }

  private void readArray(Schema members, Field field) throws IOException {
    transcript.startArray(field);
    int index = 0;
    for (long block = decoder.readArrayStart(); block > 0; block = decoder.arrayNext()) {
      for (long left = block; left > 0; left--) {
        read(members, field.member(index++));
      }
    }
    transcript.endArray();
  }

  private Object scalar(Schema schema) throws IOException {
    return switch (schema.getType()) {
      case BOOLEAN -> decoder.readBoolean();
      case INT, LONG -> decoder.readLong();
      case FLOAT -> decoder.readFloat();
      case DOUBLE -> decoder.readDouble();
      case STRING -> text();
      case ENUM -> schema.getEnumSymbols().get(decoder.readEnum());
      case BYTES -> bytes(decoder.readLong());
      case FIXED -> bytes(schema.getFixedSize());
      default -> null;
    };
  }

  private String text() throws IOException {
    byte[] bytes = bytes(decoder.readLong());
    if (!Messages.isUtf8(bytes)) {
      throw new IOException("A string is not UTF-8");
    }
    return new String(bytes, UTF_8);
  }

  /** Avro's own reading would first reserve whatever length a damaged message claims. */
  private byte[] bytes(long length) throws IOException {
    if (length < 0 || length > MAX_BYTES) {
      throw new IOException("A value is longer than its message");
    }
    byte[] bytes = new byte[(int) length];
    decoder.readFixed(bytes);
    return bytes;
  }

  private static Object logical(Schema schema, Object value) {
    if (schema.getLogicalType() == null) {
      return value;
    }
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return new BigDecimal(new BigInteger((byte[]) value), decimal.getScale());
    }
    String type = schema.getLogicalType().getName();
    if (type.equals("uuid") && value instanceof byte[] bytes) {
      ByteBuffer halves = ByteBuffer.wrap(bytes);
      return new UUID(halves.getLong(), halves.getLong());
    }
    return value instanceof Long number ? time(type, number) : value;
  }

  private static Object time(String type, long number) {
    return switch (type) {
      case "timestamp-millis" -> Instant.ofEpochMilli(number);
      case "timestamp-micros" -> Instant.EPOCH.plus(number, MICROS);
      case "timestamp-nanos" -> Instant.EPOCH.plusNanos(number);
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          LocalDateTime.ofInstant(
              (Instant) time(type.substring("local-".length()), number), ZoneOffset.UTC);
      case "date" -> LocalDate.ofEpochDay(number);
      case "time-millis" -> LocalTime.MIDNIGHT.plusNanos(1_000_000 * number);
      case "time-micros" -> LocalTime.MIDNIGHT.plus(number, MICROS);
      default -> number;
    };
  }
}
