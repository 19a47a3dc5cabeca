package io.hexlake.records;

import org.HdrHistogram.Histogram;

/**
 * How late a topic's events came in the last 10 to 20 minutes, measured against the time that the
 * topic had reached. All times are milliseconds. Any thread may ask.
 */
public final class Delays {
  /** The answer while there is no event. */
  public static final long NONE = -1;

  private static final long MINUTE = 60_000;
  private static final long PERIOD = 10 * MINUTE;

  private record Period(long number, Histogram sinceEvent, Histogram sinceMinute) {
    Period(long number) {
      this(number, new Histogram(2), new Histogram(2));
    }
  }

  private Period older = new Period(0);
  private Period newer = new Period(0);

  public synchronized void onEvent(long eventTime, long reached, long now) {
    turnTo(now);
    long sinceEvent = Math.max(0, reached - eventTime);
    long sinceMinute = Math.max(0, reached - (Math.floorDiv(eventTime, MINUTE) + 1) * MINUTE);
    newer.sinceEvent.recordValue(sinceEvent);
    newer.sinceMinute.recordValue(sinceMinute);
  }

  /** That so many percent of the events did not exceed. */
  public synchronized long delay(double percentile, long now) {
    turnTo(now);
    return at(percentile, older.sinceEvent, newer.sinceEvent);
  }

  /** The allowed lateness with which so many percent of the events would have been on time. */
  public synchronized long latenessFor(double percentile, long now) {
    turnTo(now);
    return at(percentile, older.sinceMinute, newer.sinceMinute);
  }

  private static long at(double percentile, Histogram first, Histogram second) {
    Histogram both = new Histogram(2);
    both.add(first);
    both.add(second);
    return both.getTotalCount() == 0 ? NONE : both.getValueAtPercentile(percentile);
  }

  private void turnTo(long now) {
    long number = now / PERIOD;
    if (number > newer.number) {
      older = number == newer.number + 1 ? newer : new Period(number - 1);
      newer = new Period(number);
    }
  }
}
