package io.hexlake.records;

import static java.util.regex.Pattern.CASE_INSENSITIVE;
import static java.util.regex.Pattern.DOTALL;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;

/** Reads coordinates and points. src/hexlake/reading/places.py has the same rules for files. */
final class Places {
  /** The two coordinates in the order that they are written. */
  record Pair(Double first, Double second) {}

  private static final Pair NO_PAIR = new Pair(null, null);
  private static final int LONGEST = 400;

  private static final Pattern DEGREES =
      Pattern.compile(
          "([+-]?(?:\\d++[.,]?\\d*+|[.,]\\d++)(?:[eE][+-]?\\d++)?)\\s*+°?\\s*+([NSEW]?)");
  private static final Pattern WELL_KNOWN_TEXT =
      Pattern.compile("(?:SRID=4326;)?\\s*POINT\\s*(?:ZM?|M)?\\s*\\(([^()]*)\\)", CASE_INSENSITIVE);
  private static final Pattern GEOJSON =
      Pattern.compile(
          "\\{(?=.*[\"']Point[\"']).*?[\"']coordinates[\"']\\s*:\\s*\\[([^\\]\\[]*)].*}", DOTALL);
  private static final Pattern WELL_KNOWN_BINARY =
      Pattern.compile("0[01](?:\\p{XDigit}{2}){20,40}");
  private static final Pattern BRACKETS = Pattern.compile("^[()\\[\\] ]+|[()\\[\\] ]+$");
  private static final Pattern SEPARATOR = Pattern.compile("\\s*;\\s*|\\s*,\\s+|\\s+,?");

  private Places() {}

  /** Text may end with one of the given hemispheres' letters. Null for what is no number. */
  static Double degrees(Object value, String hemispheres) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    String text = value instanceof String string ? string.strip().replace('\u2212', '-') : "";
    Matcher match = DEGREES.matcher(text);
    if (!match.matches()) {
      return null;
    }
    String letter = match.group(2);
    boolean hasSign = text.startsWith("-") || text.startsWith("+");
    if (!letter.isEmpty() && (hasSign || !hemispheres.contains(letter))) {
      return null;
    }
    double number = Double.parseDouble(match.group(1).replace(',', '.'));
    return letter.equals("S") || letter.equals("W") ? -number : number;
  }

  /** Of text or bytes. A height is dropped. */
  static Pair point(Object value) {
    if (value instanceof byte[] bytes) {
      return fromBinary(bytes);
    }
    return value instanceof String text && text.length() <= LONGEST
        ? fromText(text.strip())
        : NO_PAIR;
  }

  private static Pair fromText(String text) {
    if (WELL_KNOWN_BINARY.matcher(text).matches()) {
      return fromBinary(HexFormat.of().parseHex(text));
    }
    Matcher named = (text.startsWith("{") ? GEOJSON : WELL_KNOWN_TEXT).matcher(text);
    boolean isNamed = named.matches();
    String inner = isNamed ? named.group(1).strip() : BRACKETS.matcher(text).replaceAll("");
    // A comma between digits separates only where nothing else does, and is else a decimal comma.
    String[] numbers = SEPARATOR.split(inner, -1);
    if (numbers.length == 1 && (isNamed || inner.contains("."))) {
      numbers = inner.split(",", -1);
    }
    if (numbers.length < 2 || numbers.length > 4) {
      return NO_PAIR;
    }
    Pair pair = new Pair(degrees(numbers[0], ""), degrees(numbers[1], ""));
    return pair.first() == null || pair.second() == null ? NO_PAIR : pair;
  }

  private static Pair fromBinary(byte[] bytes) {
    try {
      return bytes.length <= LONGEST && new WKBReader().read(bytes) instanceof Point point
          ? new Pair(point.getX(), point.getY())
          : NO_PAIR;
    } catch (ParseException | RuntimeException e) {
      return NO_PAIR;
    }
  }
}
