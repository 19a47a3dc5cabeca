package io.hexlake.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.hexlake.records.EventBuilder;
import io.hexlake.records.Field;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.io.IOException;
import java.util.Arrays;

/** Reads JSON objects, with Confluent's frame or without. JSON needs no schema. */
public final class JsonRecords implements RecordParser {
  private final JsonFactory json =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          // Python writes NaN. That is a bad coordinate, not a broken message.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .build();
  private final EventBuilder event;
  private byte[] payload;

  public JsonRecords(Reading reading) {
    event = new EventBuilder(reading);
  }

  @Override
  public ParsedRecord parse(byte[] message) {
    boolean isFramed = Messages.isFramed(message);
    payload =
        isFramed ? Arrays.copyOfRange(message, Messages.FRAME_BYTES, message.length) : message;
    ParsedRecord parsed = message == null ? ParsedRecord.MALFORMED : parseText(payload);
    if (parsed.problem() != null && isFramed) {
      payload = Messages.inBase64(message);
    } else if (parsed.problem() != null && message != null) {
      // Decoding replaces what is not UTF-8, which a Parquet string must not hold.
      payload = new String(message, 0, Math.min(message.length, MAX_BYTES), UTF_8).getBytes(UTF_8);
    }
    return parsed;
  }

  @Override
  public byte[] payload() {
    return payload;
  }

  private ParsedRecord parseText(byte[] text) {
    if (text.length > MAX_BYTES) {
      return ParsedRecord.TOO_LARGE;
    }
    try (JsonParser parser = json.createParser(text)) {
      if (!Messages.isUtf8(text) || parser.nextToken() != JsonToken.START_OBJECT) {
        return ParsedRecord.MALFORMED;
      }
      read(parser, event.begin());
      return parser.nextToken() == null ? event.build() : ParsedRecord.MALFORMED;
    } catch (IOException | NumberFormatException e) {
      return ParsedRecord.MALFORMED;
    }
  }

  private void read(JsonParser parser, Field field) throws IOException {
    if (field.isRead()) {
      event.take(field, value(parser, field));
    }
    if (field == Field.UNREAD) {
      parser.skipChildren();
    } else if (parser.isExpectedStartObjectToken()) {
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        read(parser, field.named(name));
      }
    } else if (parser.isExpectedStartArrayToken()) {
      for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
        read(parser, field.member(index));
      }
    }
  }

  /** A number stays as it was written, so an id keeps all its digits. */
  private static Object value(JsonParser parser, Field field) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isNumeric() && field.isCoordinate()) {
      return parser.getDoubleValue();
    }
    if (token.isBoolean()) {
      return parser.getBooleanValue();
    }
    if (token.isStructStart()) {
      return EventBuilder.NESTED;
    }
    return token == JsonToken.VALUE_NULL || parser.isNaN() ? null : parser.getText();
  }
}
