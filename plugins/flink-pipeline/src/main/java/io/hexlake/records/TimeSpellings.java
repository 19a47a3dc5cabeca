package io.hexlake.records;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The usual ways to write a time, as src/hexlake/base/time_spellings.py has them for files. */
final class TimeSpellings {
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\\.?,? +)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)";
  private static final String THEN = "(?:[T_:-]|,? +(?:at |- )?)";
  private static final String CLOCK =
      "(?<hour>\\d\\d?)(?:(?<colon>[:.])(?<minute>\\d\\d?)"
          + "(?:\\k<colon>(?<second>\\d\\d?)(?:[.,:](?<fraction>\\d+))?)?)?"
          + "(?: ?(?<half>[ap])\\.? ?m(?![a-z]*/)\\.?)?";
  private static final String ZONE =
      "(?: ?(?<zone>[a-z]{1,5}|[a-z]+/[a-z_/-]+))?"
          + "(?: ?(?<sign>[+-])(?<hours>\\d\\d?)(?::?(?<minutes>[0-5]\\d))?"
          + "(?: [a-z]{2,5}| ?\\([^()]*\\)|\\[[^\\]]*])?)?";
  private static final List<String> DATES =
      List.of(
          "(?<year>\\d{4})(?<mark>[-/.])(?<month>\\d\\d?|[a-z]{3,9})\\k<mark>(?<day>\\d\\d?)\\.?",
          "(?<first>\\d\\d?)(?<mark>[-/.]) ?(?<middle>\\d\\d?)\\k<mark> ?(?<last>\\d{4}|\\d\\d?)\\.?",
          DAY + "[-/ ]?" + MONTH + "[-/, ]{0,2}" + YEAR,
          MONTH + "[-/ ]" + DAY + "[-/, ]{1,2}" + YEAR);
  private static final String AS_CTIME =
      WEEKDAY + MONTH + " +" + DAY + " " + CLOCK + ZONE + " (?<year>\\d{4})";
  private static final String COMPACT =
      "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)[T _](?<hour>\\d\\d):?(?<minute>\\d\\d)"
          + "(?::?(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?"
          + ZONE;
  private static final List<Pattern> FORMS =
      Stream.concat(
              DATES.stream().map(date -> WEEKDAY + date + THEN + CLOCK + ZONE),
              Stream.of(AS_CTIME, COMPACT))
          .map(form -> Pattern.compile(form, CASE_INSENSITIVE))
          .toList();

  private static final Pattern SPACES = Pattern.compile("(?U)\\s+");
  private static final Set<String> UTC_NAMES = Set.of("Z", "UT", "UTC", "GMT");
  private static final int LONGEST = 100;

  private final Matcher match;

  private TimeSpellings(Matcher match) {
    this.match = match;
  }

  /** Is empty for text of no known form, and throws DateTimeException for impossible parts. */
  static Optional<Instant> parse(String text, ZoneId zone, String dateOrder) {
    String plain = text.length() > LONGEST ? "" : SPACES.matcher(text).replaceAll(" ").strip();
    return FORMS.stream()
        .map(form -> form.matcher(plain))
        .filter(Matcher::matches)
        .findFirst()
        .map(TimeSpellings::new)
        .map(parts -> parts.inZone(parts.date(dateOrder).atTime(parts.clock()), zone));
  }

  /** Of the digits after a second's point, which may be null. */
  static int nanos(String fraction) {
    return fraction == null ? 0 : 1000 * Integer.parseInt(fraction + "000000", 0, 6, 10);
  }

  /** No zone lies outside -12:00 to +14:00. The sign is null for UTC. */
  static ZoneOffset offset(String sign, int hours, int minutes) {
    int total = ("-".equals(sign) ? -1 : 1) * (60 * hours + minutes);
    require(total >= -12 * 60 && total <= 14 * 60);
    return ZoneOffset.ofTotalSeconds(60 * total);
  }

  private LocalDate date(String order) {
    if (part("first") == null) {
      return LocalDate.of(fullYear(part("year")), month(part("month")), number("day"));
    }
    require(!order.isEmpty());
    List<String> numbers = List.of(part("first"), part("middle"), part("last"));
    String year = numbers.get(order.indexOf('y'));
    String day = numbers.get(order.indexOf('d'));
    require(year.length() >= 2 && day.length() <= 2);
    return LocalDate.of(
        fullYear(year), month(numbers.get(order.indexOf('m'))), Integer.parseInt(day));
  }

  /** Two digits are a year from 1970 to 2069. */
  private static int fullYear(String digits) {
    int year = Integer.parseInt(digits);
    return digits.length() > 2 ? year : 1970 + Math.floorMod(year - 70, 100);
  }

  private static Month month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Month.of(Integer.parseInt(text));
    }
    String name = text.toUpperCase(Locale.ROOT);
    boolean isShort = name.length() == 3 || name.equals("SEPT");
    return Stream.of(Month.values())
        .filter(month -> isShort ? month.name().startsWith(name) : month.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new DateTimeException("No month"));
  }

  private LocalTime clock() {
    int hour = number("hour");
    String half = part("half");
    require(half == null ? part("minute") != null : hour <= 12);
    // A number has lost a zero: 14.3 was 14.30, or is 14.3 hours.
    require(!".".equals(part("colon")) || part("minute").length() == 2 || part("second") != null);
    if (half != null) {
      hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
    }
    return LocalTime.of(hour, number("minute"), number("second"), nanos(part("fraction")));
  }

  private Instant inZone(LocalDateTime local, ZoneId usual) {
    String name = part("zone");
    boolean isUtc = name != null && UTC_NAMES.contains(name.toUpperCase(Locale.ROOT));
    if (part("sign") != null) {
      require(name == null || isUtc);
      return local.toInstant(offset(part("sign"), number("hours"), number("minutes")));
    }
    if (name == null || isUtc) {
      return local.atZone(isUtc ? ZoneOffset.UTC : usual).toInstant();
    }
    return name.contains("/")
        ? local.atZone(ZoneId.of(name)).toInstant()
        : local.toInstant(abbreviated(name, local, usual));
  }

  /** An abbreviation such as CST or IST means several zones, so it must be that of the usual. */
  private static ZoneOffset abbreviated(String name, LocalDateTime local, ZoneId zone) {
    ZoneRules rules = zone.getRules();
    ZoneOffsetTransition change = rules.getTransition(local);
    List<Instant> candidates =
        change == null
            ? List.of(local.atZone(zone).toInstant())
            : List.of(change.getInstant().minusSeconds(1), change.getInstant());
    TimeZone names = TimeZone.getTimeZone(zone);
    for (Instant time : candidates) {
      boolean isSummer = rules.isDaylightSavings(time);
      if (names.getDisplayName(isSummer, TimeZone.SHORT, Locale.US).equalsIgnoreCase(name)) {
        return rules.getOffset(time);
      }
    }
    throw new DateTimeException("Another zone's abbreviation");
  }

  /** Null where the text or its form lacks it. */
  private String part(String name) {
    return match.pattern().pattern().contains("<" + name + ">") ? match.group(name) : null;
  }

  private int number(String name) {
    return part(name) == null ? 0 : Integer.parseInt(part(name));
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new DateTimeException("No time");
    }
  }
}
