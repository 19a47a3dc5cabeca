package io.hexlake.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Base64;

/** Makes an event of the values that a parser meets, by the same rules for every format. */
public final class EventBuilder {
  /** In place of the value of an object or an array. */
  public static final Object NESTED = new Object();

  private final Reading reading;
  private final Field root;

  private long time;
  private Double lat;
  private Double lng;
  private String actor;
  private String product;
  private Long[] units;

  /** Refuses two parts with one path. */
  public EventBuilder(Reading reading) {
    this.reading = reading;
    root = Field.root(reading);
  }

  /** Forgets the last message, and returns the field that is the next as a whole. */
  public Field begin() {
    time = EventTimes.NO_TIME;
    lat = null;
    lng = null;
    actor = null;
    product = null;
    units = new Long[reading.measures().size()];
    return root;
  }

  /**
   * Takes null, text, bytes, a number, a boolean, a time or NESTED.
   *
   * @throws IOException for an actor or product that can be none
   */
  public void take(Field field, Object value) throws IOException {
    if (field.part() != null) {
      take(field.part(), value);
    }
    for (int index : field.measures()) {
      units[index] = reading.measures().get(index).units(text(value));
    }
  }

  private void take(Part part, Object value) throws IOException {
    switch (part) {
      case TIME -> time = time(value);
      case LAT -> lat = Places.degrees(value, "NS");
      case LNG -> lng = Places.degrees(value, "EW");
      case ACTOR -> actor = name(value);
      case PRODUCT -> product = name(value);
      case POINT -> {
        Places.Pair pair = Places.point(value);
        setCoordinate(true, pair.first());
        setCoordinate(false, pair.second());
      }
      case FIRST_OF_POINT -> setCoordinate(true, Places.degrees(value, ""));
      case SECOND_OF_POINT -> setCoordinate(false, Places.degrees(value, ""));
      case FIFTH_OF_POINT -> take(Part.POINT, null);
    }
  }

  public ParsedRecord build() {
    return new ParsedRecord(null, time, lat, lng, actor, product, Arrays.asList(units));
  }

  private void setCoordinate(boolean isFirst, Double degrees) {
    if (isFirst == reading.isLatitudeFirst()) {
      lat = degrees;
    } else {
      lng = degrees;
    }
  }

  private long time(Object value) {
    if (value instanceof Instant instant) {
      return EventTimes.micros(instant);
    }
    if (value instanceof LocalDateTime local) {
      return EventTimes.micros(local.atZone(reading.times().zone()).toInstant());
    }
    String text = text(value);
    return text == null ? EventTimes.NO_TIME : reading.times().parse(text);
  }

  private static String name(Object value) throws IOException {
    String text = text(value);
    if (value == NESTED || value instanceof Boolean || (text != null && hasLoneSurrogate(text))) {
      throw new IOException("An actor or product must be text or a number");
    }
    return text == null || text.isEmpty() ? null : text;
  }

  private static String text(Object value) {
    if (value instanceof String string) {
      return string.strip();
    }
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    if (value instanceof Double || value instanceof Float) {
      boolean isFinite = Double.isFinite(((Number) value).doubleValue());
      return isFinite
          ? new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()
          : null;
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return value == null || value == NESTED ? null : value.toString();
  }

  private static boolean hasLoneSurrogate(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (Character.isSurrogate(text.charAt(index))) {
        return !UTF_8.newEncoder().canEncode(text);
      }
    }
    return false;
  }
}
