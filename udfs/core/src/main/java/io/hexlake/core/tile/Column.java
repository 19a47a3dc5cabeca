package io.hexlake.core.tile;

import static io.hexlake.core.Arguments.checkRange;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One value of a feature row. Its name says all about it. The measure is null for a rate. */
record Column(String name, Statistic statistic, String measure, int ring, int window) {
  enum Statistic {
    /** The counts, divided by the ring's cells and the window's minutes. */
    RATE,
    SUM,
    MEAN,
    /** The counted events that have a value. */
    COUNT
  }

  private static final Pattern NAME =
      Pattern.compile("(?:(\\w+)_(sum|mean|count)_)?ring([0-9]{1,9})_([0-9]{1,9})min");

  static Column named(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "Invalid column '%s': must be like ring2_8min or fare_mean_ring2_8min".formatted(name));
    }
    String statistic = parts.group(2) == null ? "rate" : parts.group(2);
    return new Column(
        name,
        Statistic.valueOf(statistic.toUpperCase(Locale.ROOT)),
        parts.group(1),
        checkRange("ring", Long.parseLong(parts.group(3)), 0, FeatureSet.MAX_RING),
        checkRange("window", Long.parseLong(parts.group(4)), 1, FeatureSet.MAX_WINDOW_MINUTES));
  }
}
