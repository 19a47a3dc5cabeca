package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;

import io.hexlake.records.TopicClock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/**
 * What the broker has that is not read yet. It tells the clock when a partition has caught up.
 *
 * <p>The records of an open transaction are a backlog, and so are all behind them. Once a
 * transaction has been open for too long, its partition is taken to end before it.
 */
final class Backlog {
  /** A partition this far ahead of one with a backlog waits, which bounds the open minutes. */
  private static final long MOST_MILLIS_AHEAD = 5 * 60_000;

  /** An offset, and when the broker named it. */
  private record Sighting(long offset, long asOf) {}

  private final TopicClock clock;
  private final IntToLongFunction nextOffset;
  private final long transactionWait;

  /** By partition, the oldest end that has not been read up to. */
  private final Map<Integer, Sighting> unreached = new HashMap<>();

  /** By partition, where the oldest open transaction begins. */
  private final Map<Integer, Sighting> transactions = new HashMap<>();

  private long slowestMark = Long.MAX_VALUE;
  private volatile long records;
  private volatile long transactionSince;

  Backlog(TopicClock clock, IntToLongFunction nextOffset, long transactionWait) {
    this.clock = clock;
    this.nextOffset = nextOffset;
    this.transactionWait = transactionWait;
  }

  /** Any thread may ask. */
  long records() {
    return records;
  }

  /** When the oldest open transaction was first seen, or 0. Any thread may ask. */
  long transactionSince() {
    return transactionSince;
  }

  /** That of the slowest partition with records left to read. */
  long slowestMark() {
    return slowestMark;
  }

  boolean isTooFarAhead(int partition, long slowestOfOthers) {
    long mark = clock.recordMark(partition);
    return mark != NEVER && mark - MOST_MILLIS_AHEAD > Math.min(slowestMark, slowestOfOthers);
  }

  void onAnswer(EndOffsets.Answer answer) {
    long unread = 0;
    slowestMark = Long.MAX_VALUE;
    for (int partition : answer.ends().keySet()) {
      long next = nextOffset.applyAsLong(partition);
      long end = answer.ends().get(partition);
      unread += Math.max(0, end - next);
      if (hasHangingTransaction(partition, answer)) {
        end = answer.stableEnds().get(partition);
        unreached.remove(partition);
      }
      unreached.putIfAbsent(partition, new Sighting(end, answer.asOf()));
      if (end > next) {
        slowestMark = Math.min(slowestMark, clock.recordMark(partition));
      }
    }
    records = unread;
    transactionSince = transactions.values().stream().mapToLong(Sighting::asOf).min().orElse(0);
  }

  void onBrokerUnreachable() {
    clock.onBrokerUnreachable();
    unreached.clear();
  }

  void reportCaughtUp() {
    unreached
        .entrySet()
        .removeIf(
            end -> {
              boolean isReached = nextOffset.applyAsLong(end.getKey()) >= end.getValue().offset();
              if (isReached) {
                clock.onCaughtUp(end.getKey(), end.getValue().asOf());
              }
              return isReached;
            });
  }

  private boolean hasHangingTransaction(int partition, EndOffsets.Answer answer) {
    long stableEnd = answer.stableEnds().get(partition);
    if (stableEnd >= answer.ends().get(partition)) {
      transactions.remove(partition);
      return false;
    }
    Sighting first =
        transactions.merge(
            partition,
            new Sighting(stableEnd, answer.asOf()),
            (earlier, latest) -> earlier.offset() == stableEnd ? earlier : latest);
    return answer.asOf() - first.asOf() >= transactionWait;
  }
}
