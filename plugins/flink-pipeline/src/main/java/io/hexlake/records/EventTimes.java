package io.hexlake.records;

import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses times into microseconds since 1970. src/hexlake/base/times.py has the same rules for
 * files.
 *
 * @param zone of the times that have none
 * @param dateOrder dmy, mdy or ymd. If it is empty, a date such as 1/2/2016 is no time
 */
public record EventTimes(ZoneId zone, String dateOrder) implements Serializable {
  public static final long NO_TIME = Long.MIN_VALUE;

  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long YEAR_9999 = 253_370_764_800L;

  // Epoch numbers are read from 1989 on, which keeps the four units apart.
  private static final long FIRST_EPOCH_SECOND = 600_000_000L;
  private static final long LAST_EPOCH_SECOND = 100_000_000_000L;

  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})-(\\d\\d)-(\\d\\d)[Tt ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d+))?)?"
              + " ?(?:(Z|z|UTC|GMT)|([+-])([01]\\d|2[0-3])(?::?([0-5]\\d))?)?");
  private static final Pattern NUMBER =
      Pattern.compile("\\d{9,20}([.,]\\d{1,400})?|\\d([.,]\\d{1,400})?[eE]\\+?\\d\\d?");
  private static final Pattern ROUNDED = Pattern.compile("\\d([.,]\\d{1,5})?[eE]\\+\\d\\d");

  // 20160131140005, with or without seconds and milliseconds. No epoch number of our times is so.
  private static final Pattern ALL_DIGITS =
      Pattern.compile("((?:19|20)\\d{6})(\\d{4}|\\d{6}|\\d{9})(?:\\.0)?");

  public long parse(String text) {
    boolean mayStartWithYear = text.startsWith("19") || text.startsWith("20");
    if (!mayStartWithYear && isShortWholeNumber(text)) {
      return fromEpoch(Long.parseLong(text));
    }
    try {
      Matcher iso = ISO.matcher(text);
      if (iso.matches()) {
        return fromIso(iso);
      }
      Matcher digits = ALL_DIGITS.matcher(text);
      if (digits.matches()) {
        String clock = digits.group(2).replaceFirst("(\\d{6})(\\d{3})", "$1.$2");
        return fromSpelling(digits.group(1) + " " + clock);
      }
      if (NUMBER.matcher(text).matches()) {
        boolean isRounded = ROUNDED.matcher(text).matches();
        return isRounded ? NO_TIME : fromEpoch(new BigDecimal(text.replace(',', '.')));
      }
      return fromSpelling(text);
    } catch (DateTimeException e) {
      return NO_TIME;
    }
  }

  private long fromSpelling(String text) {
    return TimeSpellings.parse(text, zone, dateOrder).map(EventTimes::micros).orElse(NO_TIME);
  }

  /** Times outside 1970 to 9998 are taken for placeholders. */
  static long micros(Instant instant) {
    long seconds = instant.getEpochSecond();
    boolean isTime = seconds >= 0 && seconds < YEAR_9999;
    return isTime ? seconds * MICROS_PER_SECOND + instant.getNano() / 1000 : NO_TIME;
  }

  private static boolean isShortWholeNumber(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) < '0' || text.charAt(index) > '9') {
        return false;
      }
    }
    return !text.isEmpty() && text.length() < 19;
  }

  /** Takes seconds, milliseconds, microseconds or nanoseconds, told apart by their size. */
  private static long fromEpoch(long number) {
    long perSecond = unitsPerSecond(number);
    if (perSecond == 0) {
      return NO_TIME;
    }
    return perSecond > MICROS_PER_SECOND ? number / 1000 : number * (MICROS_PER_SECOND / perSecond);
  }

  private static long fromEpoch(BigDecimal number) {
    long perSecond =
        number.toBigInteger().bitLength() < 64 ? unitsPerSecond(number.longValue()) : 0;
    if (perSecond == 0) {
      return NO_TIME;
    }
    return number
        .movePointRight(6)
        .divide(BigDecimal.valueOf(perSecond), 0, RoundingMode.FLOOR)
        .longValue();
  }

  private static long unitsPerSecond(long number) {
    for (long perSecond = 1; perSecond <= 1_000_000_000; perSecond *= 1000) {
      long seconds = number / perSecond;
      if (seconds >= FIRST_EPOCH_SECOND && seconds < LAST_EPOCH_SECOND) {
        return perSecond;
      }
    }
    return 0;
  }

  private long fromIso(Matcher iso) {
    LocalDateTime local =
        LocalDateTime.of(
            number(iso, 1),
            number(iso, 2),
            number(iso, 3),
            number(iso, 4),
            number(iso, 5),
            number(iso, 6),
            TimeSpellings.nanos(iso.group(7)));
    if (iso.start(8) < 0 && iso.start(9) < 0) {
      return micros(local.atZone(zone).toInstant());
    }
    return micros(
        local.toInstant(TimeSpellings.offset(iso.group(9), number(iso, 10), number(iso, 11))));
  }

  private static int number(Matcher iso, int group) {
    return iso.start(group) < 0 ? 0 : Integer.parseInt(iso.group(group));
  }
}
