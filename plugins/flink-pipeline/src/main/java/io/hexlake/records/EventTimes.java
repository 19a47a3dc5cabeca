package io.hexlake.records;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses times by the same rules as the file reader, into microseconds since 1970. */
public final class EventTimes {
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
      Pattern.compile("\\d{9,20}(\\.\\d+)?|\\d(\\.\\d+)?[eE]\\+?\\d\\d?");

  private EventTimes() {}

  /** Takes ISO 8601 or an epoch number. A time without an offset is in the given zone. */
  public static long parse(String text, ZoneId zone) {
    String stripped = text.strip();
    Matcher iso = ISO.matcher(stripped);
    if (iso.matches()) {
      return fromIso(iso, zone);
    }
    return NUMBER.matcher(stripped).matches() ? fromEpoch(new BigDecimal(stripped)) : NO_TIME;
  }

  /** Takes seconds, milliseconds, microseconds or nanoseconds, told apart by their size. */
  public static long fromEpoch(long number) {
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

  private static long fromIso(Matcher iso, ZoneId zone) {
    LocalDateTime local;
    try {
      local =
          LocalDateTime.of(
              number(iso, 1),
              number(iso, 2),
              number(iso, 3),
              number(iso, 4),
              number(iso, 5),
              number(iso, 6));
    } catch (DateTimeException e) {
      return NO_TIME;
    }
    long seconds;
    if (iso.start(8) < 0 && iso.start(9) < 0) {
      seconds = local.atZone(zone).toEpochSecond();
    } else {
      int offset = 3600 * number(iso, 10) + 60 * number(iso, 11);
      seconds = local.toEpochSecond(ZoneOffset.UTC) + ("-".equals(iso.group(9)) ? offset : -offset);
    }
    if (seconds < 0 || seconds >= YEAR_9999) {
      return NO_TIME;
    }
    String fraction = iso.start(7) < 0 ? "" : iso.group(7);
    return seconds * MICROS_PER_SECOND + Integer.parseInt(fraction + "000000", 0, 6, 10);
  }

  private static int number(Matcher iso, int group) {
    return iso.start(group) < 0 ? 0 : Integer.parseInt(iso.group(group));
  }
}
