package io.hexlake.flink.kafka;

import io.hexlake.records.TopicClock;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells which minutes may lack records that the broker deleted before they were read.
 *
 * <p>The times of those records are gone with them. But they came before the next record of their
 * partition, so they are at most the allowed lateness after it. Until that record has been read,
 * they could be of any time up to the moment when the loss was found.
 */
final class Losses {
  /** In place of a partition's number, where the whole topic was deleted and made again. */
  static final int WHOLE_TOPIC = -1;

  /**
   * Times are milliseconds since 1970.
   *
   * @param until the latest time of the lost records that a later record has followed, or 0
   * @param foundAt by partition, when a loss was found that no record has followed yet
   */
  record State(long records, long until, Map<Integer, Long> foundAt) implements Serializable {
    static final State NONE = new State(0, 0, Map.of());

    State and(State other) {
      Map<Integer, Long> both = new HashMap<>(foundAt);
      both.putAll(other.foundAt);
      return new State(records + other.records, Math.max(until, other.until), both);
    }

    /** The leader takes all that belongs to no partition. */
    State within(Share share) {
      Map<Integer, Long> own = new HashMap<>(foundAt);
      own.keySet().removeIf(number -> number == WHOLE_TOPIC ? !share.leads() : !share.has(number));
      return share.leads() ? new State(records, until, own) : new State(0, 0, own);
    }
  }

  private final long lateness;
  private final Map<Integer, Long> foundAt;
  private final AtomicLong records;
  private long until;
  private long latestOfOthers;

  Losses(State restored, long lateness) {
    this.lateness = lateness;
    foundAt = new HashMap<>(restored.foundAt());
    records = new AtomicLong(restored.records());
    until = restored.until();
  }

  State state() {
    return new State(records.get(), until, Map.copyOf(foundAt));
  }

  /** How many are known to be lost. Any thread may ask. */
  long records() {
    return records.get();
  }

  void onLoss(int partition, long count, long now) {
    records.addAndGet(count);
    foundAt.put(partition, now);
  }

  /** Takes the time of an event that is on time, or of a heartbeat. */
  void onRecord(int partition, long time) {
    if (!foundAt.isEmpty()) {
      follow(partition, time);
      follow(WHOLE_TOPIC, time);
    }
  }

  void onOthers(Standing others) {
    latestOfOthers = others.latestLoss();
    if (others.earliestEvent() != TopicClock.NEVER) {
      follow(WHOLE_TOPIC, others.earliestEvent());
    }
  }

  /** The latest time that a lost record of any reader may have had, or 0. */
  long latestOfAll() {
    return Math.max(latest(), latestOfOthers);
  }

  /** The same for this reader alone. */
  long latest() {
    long latest = until;
    for (long time : foundAt.values()) {
      latest = Math.max(latest, time);
    }
    return latest;
  }

  private void follow(int partition, long time) {
    Long found = foundAt.remove(partition);
    if (found != null) {
      until = Math.max(until, Math.min(found, time + lateness));
    }
  }
}
