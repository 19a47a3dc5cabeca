package io.hexlake.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import io.hexlake.records.EventBuilder;
import io.hexlake.records.Field;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.IdentityHashMap;

/**
 * Takes the values of a binary message as they are decoded. It writes them as JSON, for filters and
 * for people, and builds the event in the same pass.
 */
final class Transcript {
  /** Hands each value of a message to the transcript, beginning with the given field. */
  interface Decoding {
    void run(Field root) throws IOException;
  }

  /** A few bytes can stand for any number of empty values. */
  private static final int MOST_JSON_BYTES = 16 * RecordParser.MAX_BYTES;

  private static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private final JsonFactory factory =
      new JsonFactoryBuilder()
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(RecordParser.MAX_DEPTH).build())
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .rootValueSeparator((String) null)
          .build();
  private final ByteArrayBuilder text = new ByteArrayBuilder();
  private final InstantWriter times = new InstantWriter();
  private final IdentityHashMap<String, SerializedString> quotedNames = new IdentityHashMap<>();
  private final EventBuilder event;
  private JsonGenerator json;
  private byte[] payload;

  Transcript(Reading reading) {
    event = new EventBuilder(reading);
  }

  /** Whatever the decoding throws makes the message malformed. */
  ParsedRecord parse(byte[] message, Decoding decoding) {
    ParsedRecord parsed;
    if (message == null) {
      parsed = ParsedRecord.MALFORMED;
    } else {
      parsed = message.length > RecordParser.MAX_BYTES ? ParsedRecord.TOO_LARGE : decode(decoding);
    }
    if (parsed.problem() != null) {
      payload = Messages.inBase64(message);
      json = null; // it may have stopped within an object
    }
    return parsed;
  }

  private ParsedRecord decode(Decoding decoding) {
    try {
      text.reset();
      json = json == null ? factory.createGenerator(text) : json;
      decoding.run(event.begin());
      json.flush();
      payload = text.toByteArray();
      return payload[0] == '{' ? event.build() : ParsedRecord.MALFORMED;
    } catch (TooLargeException e) {
      return ParsedRecord.TOO_LARGE;
    } catch (IOException | RuntimeException e) {
      return ParsedRecord.MALFORMED;
    }
  }

  byte[] payload() {
    return payload;
  }

  void startObject(Field field) throws IOException {
    take(field, EventBuilder.NESTED);
    json.writeStartObject();
  }

  /** As {@link #key}, for a name in a schema. There are few of these, so each is quoted once. */
  Field name(Field object, String name) throws IOException {
    json.writeFieldName(quotedNames.computeIfAbsent(name, SerializedString::new));
    return object.named(name);
  }

  /** Returns the field of the value that must follow. */
  Field key(Field object, String name) throws IOException {
    json.writeFieldName(name);
    return object.named(name);
  }

  void endObject() throws IOException {
    json.writeEndObject();
  }

  void startArray(Field field) throws IOException {
    take(field, EventBuilder.NESTED);
    json.writeStartArray();
  }

  void endArray() throws IOException {
    json.writeEndArray();
  }

  /** Bytes are written in base64, and times in ISO 8601. */
  void value(Field field, Object value) throws IOException {
    take(field, value);
    if (value instanceof String string) {
      json.writeString(string);
    } else if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof Float number) {
      json.writeNumber(number);
    } else if (value instanceof BigDecimal number) {
      json.writeNumber(number);
    } else if (value instanceof Number number) {
      json.writeNumber(number.longValue());
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof byte[] bytes) {
      json.writeBinary(bytes);
    } else if (value instanceof Instant instant) {
      times.write(instant, json);
    } else {
      json.writeString(value == null ? null : value.toString());
    }
  }

  private void take(Field field, Object value) throws IOException {
    if (text.size() > MOST_JSON_BYTES) {
      throw new TooLargeException();
    }
    if (field.isRead()) {
      event.take(field, value);
    }
  }
}
