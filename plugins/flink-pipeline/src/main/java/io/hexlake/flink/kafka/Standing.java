package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;

import io.hexlake.records.TopicClock;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * What one reader of a topic, or several together, tell the others. With it, each applies the rules
 * of time as if it read all partitions itself. Times are milliseconds since 1970.
 *
 * @param mark that of the slowest partition
 * @param backlogMark that of the slowest partition with records left to read
 * @param earliestEvent the time of the earliest event that was on time, or NEVER
 * @param latestLoss the latest time that a lost record may have had, or 0
 * @param transactionSince when the oldest open transaction was first seen, or 0
 */
record Standing(
    long mark,
    long backlogMark,
    TopicClock.Activity activity,
    long earliestEvent,
    long latestLoss,
    long transactionSince)
    implements SourceEvent {

  /** Of no reader at all. It holds nothing back. */
  static final Standing NOBODY =
      new Standing(Long.MAX_VALUE, Long.MAX_VALUE, TopicClock.Activity.NONE, NEVER, 0, 0);

  /** Of a reader that has not been heard from. It holds everything back. */
  static final Standing UNKNOWN = new Standing(NEVER, NEVER, TopicClock.Activity.NONE, NEVER, 0, 0);

  private static final long MINUTE = 60_000;

  Standing and(Standing other) {
    return new Standing(
        Math.min(mark, other.mark),
        Math.min(backlogMark, other.backlogMark),
        activity.and(other.activity),
        earlier(earliestEvent, other.earliestEvent, NEVER),
        Math.max(latestLoss, other.latestLoss),
        earlier(transactionSince, other.transactionSince, 0));
  }

  /** The furthest that another reader may go: to just before the end of the open minute. */
  long latestWatermark() {
    return mark == NEVER || mark == Long.MAX_VALUE
        ? mark
        : (firstOpenMinute(mark) + 1) * MINUTE - 2;
  }

  /** Whether the slowest or the leading partition has come to another minute, which cannot wait. */
  boolean isNewsAfter(Standing earlier) {
    return firstOpenMinute(mark) > firstOpenMinute(earlier.mark)
        || firstOpenMinute(activity.lead()) > firstOpenMinute(earlier.activity.lead());
  }

  /** Of two times, either of which may be the value that stands for none. */
  static long earlier(long first, long second, long none) {
    return first == none || second == none ? Math.max(first, second) : Math.min(first, second);
  }

  static long firstOpenMinute(long mark) {
    return mark == Long.MAX_VALUE ? mark : Math.floorDiv(mark + 1, MINUTE);
  }
}
