package io.hexlake.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads an event's fields from a JSON object. No input makes it throw. Not thread-safe. */
public final class RecordParser {
  public static final int MAX_BYTES = 64 * 1024;
  public static final int MAX_DEPTH = 64;

  private enum Field {
    TIME,
    LAT,
    LNG,
    ACTOR,
    PRODUCT
  }

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  private final JsonFactory json =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          // Python writes NaN. That is a bad coordinate, not a broken message.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .build();
  private final Map<String, Field> fieldsByPath = new HashMap<>();
  private final Map<String, List<Integer>> measuresByPath = new HashMap<>();
  private final List<Measure> measures;
  private final Set<String> parentPaths = new HashSet<>();
  private final ZoneId zone;

  private long time;
  private Double lat;
  private Double lng;
  private String actor;
  private String product;
  private Long[] units;

  /**
   * Takes the dotted paths of time, latitude, longitude, actor and product, where an empty one is
   * not read, and the zone of times that have no offset. Measures may share a path with any field.
   */
  public RecordParser(List<String> paths, ZoneId zone, List<Measure> measures) {
    this.zone = zone;
    this.measures = measures;
    Field[] fields = Field.values();
    for (int index = 0; index < fields.length; index++) {
      String path = paths.get(index);
      if (!path.isEmpty() && fieldsByPath.put(path, fields[index]) != null) {
        throw new IllegalArgumentException("Two fields have the path '%s'".formatted(path));
      }
      addParents(path);
    }
    for (int index = 0; index < measures.size(); index++) {
      String path = measures.get(index).path();
      if (!path.isEmpty()) {
        measuresByPath.computeIfAbsent(path, absent -> new ArrayList<>()).add(index);
        addParents(path);
      }
    }
  }

  private void addParents(String path) {
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      parentPaths.add(path.substring(0, dot));
    }
  }

  /** The message may be null. One that has no problem is valid UTF-8. */
  public ParsedRecord parse(byte[] message) {
    if (message != null && message.length > MAX_BYTES) {
      return ParsedRecord.TOO_LARGE;
    }
    if (message == null || !isUtf8(message)) {
      return ParsedRecord.MALFORMED;
    }
    time = EventTimes.NO_TIME;
    lat = null;
    lng = null;
    actor = null;
    product = null;
    units = new Long[measures.size()];
    try (JsonParser parser = json.createParser(message)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return ParsedRecord.MALFORMED;
      }
      readObject(parser, null);
      return parser.nextToken() == null
          ? new ParsedRecord(null, time, lat, lng, actor, product, Arrays.asList(units))
          : ParsedRecord.MALFORMED;
    } catch (IOException | NumberFormatException e) {
      return ParsedRecord.MALFORMED;
    }
  }

  private void readObject(JsonParser parser, String parent) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      String path = parent == null ? name : parent + "." + name;
      JsonToken value = parser.nextToken();
      Field field = fieldsByPath.get(path);
      if (field != null) {
        read(field, parser);
      }
      List<Integer> readers = measuresByPath.get(path);
      if (readers != null) {
        readMeasures(readers, parser);
      }
      if (value == JsonToken.START_OBJECT && parentPaths.contains(path)) {
        readObject(parser, path);
      } else {
        parser.skipChildren();
      }
    }
  }

  private void read(Field field, JsonParser parser) throws IOException {
    switch (field) {
      case TIME -> time = readTime(parser);
      case LAT -> lat = readNumber(parser);
      case LNG -> lng = readNumber(parser);
      case ACTOR -> actor = readText(parser);
      case PRODUCT -> product = readText(parser);
    }
  }

  private void readMeasures(List<Integer> indexes, JsonParser parser) throws IOException {
    boolean hasValue =
        (isTextOrNumber(parser) && !parser.isNaN()) || parser.currentToken().isBoolean();
    String text = hasValue ? parser.getText().strip() : null;
    for (int index : indexes) {
      units[index] = measures.get(index).units(text);
    }
  }

  private long readTime(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NUMBER_INT) && parser.getTextLength() < 19) {
      return EventTimes.fromEpoch(parser.getLongValue());
    }
    return isTextOrNumber(parser) ? EventTimes.parse(parser.getText(), zone) : EventTimes.NO_TIME;
  }

  private static Double readNumber(JsonParser parser) throws IOException {
    if (parser.currentToken().isNumeric()) {
      return parser.getDoubleValue();
    }
    String text = parser.getText().strip();
    return DECIMAL.matcher(text).matches() ? Double.valueOf(text) : null;
  }

  /** A number stays as it was written, so an id keeps all its digits. */
  private static String readText(JsonParser parser) throws IOException {
    if (parser.hasToken(JsonToken.VALUE_NULL) || parser.isNaN()) {
      return null;
    }
    String text = parser.getText().strip();
    if (!isTextOrNumber(parser) || hasLoneSurrogate(text)) {
      throw new IOException("An actor or product must be text or a number");
    }
    return text.isEmpty() ? null : text;
  }

  private static boolean isTextOrNumber(JsonParser parser) {
    return parser.hasToken(JsonToken.VALUE_STRING) || parser.currentToken().isNumeric();
  }

  private static boolean hasLoneSurrogate(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (Character.isSurrogate(text.charAt(index))) {
        return !UTF_8.newEncoder().canEncode(text);
      }
    }
    return false;
  }

  private static boolean isUtf8(byte[] bytes) {
    int highBits = 0;
    for (byte value : bytes) {
      highBits |= value;
    }
    if (highBits >= 0) {
      return true;
    }
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }
}
