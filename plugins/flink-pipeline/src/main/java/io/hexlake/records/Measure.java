package io.hexlake.records;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * How a field's text becomes a value. src/hexlake/reading/measures.py has the same rules for files.
 *
 * @param column the name of its column in a topic's table
 * @param path of the field, or empty on a side without the measure
 * @param equals the text that gives 1 while any other gives 0, or empty for a number
 */
public record Measure(String column, String path, int decimals, String equals)
    implements Serializable {
  private static final BigDecimal MOST_UNITS = BigDecimal.valueOf(1L << 40);
  private static final int LONGEST_NUMBER = 400;
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,3})?");
  private static final Pattern WHOLE_WITH_ZEROS = Pattern.compile("-?\\d++\\.0++");

  /** The value times ten to the decimals, or null where it is missing, unreadable or too large. */
  public Long units(String text) {
    if (text == null || text.isEmpty()) {
      return null;
    }
    BigDecimal value = equals.isEmpty() ? number(text) : truth(plain(text).equals(plain(equals)));
    if (value == null) {
      return null;
    }
    BigDecimal units = value.movePointRight(decimals).setScale(0, RoundingMode.HALF_EVEN);
    return units.abs().compareTo(MOST_UNITS) > 0 ? null : units.longValue();
  }

  /** The same for a value that the lake has, which is a number whatever the field was. */
  public Long storedUnits(String number) {
    return number == null ? null : new BigDecimal(number).movePointRight(decimals).longValue();
  }

  private static BigDecimal number(String text) {
    if (text.length() <= LONGEST_NUMBER && NUMBER.matcher(text).matches()) {
      return new BigDecimal(text);
    }
    return isTruth(text) ? truth(text.equalsIgnoreCase("true")) : null;
  }

  /** Without what saving does to a value: True for true, and 1.0 for 1. */
  private static String plain(String text) {
    if (isTruth(text)) {
      return text.toLowerCase(Locale.ROOT);
    }
    return WHOLE_WITH_ZEROS.matcher(text).matches() ? text.substring(0, text.indexOf('.')) : text;
  }

  private static boolean isTruth(String text) {
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
  }

  private static BigDecimal truth(boolean holds) {
    return holds ? BigDecimal.ONE : BigDecimal.ZERO;
  }
}
