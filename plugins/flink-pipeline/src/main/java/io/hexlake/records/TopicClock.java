package io.hexlake.records;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Decides how far event time has come on one topic. All times are milliseconds since 1970.
 *
 * <p>Each partition has a mark: its latest event time, less the allowed lateness. The topic is as
 * far as its slowest partition. A partition stops holding the others back only when it is
 * <em>silent</em>: the broker has confirmed, for the whole idle time, that nothing on time was left
 * to read. So a backlog, back pressure or an outage is never taken for silence.
 *
 * <p>By the wall clock, a silent partition follows the clock. By the data clock, it follows the
 * leading partition as that was one idle time ago. The delay lets records that were sent at the
 * same moment as the leader's arrive first, however much event time they span.
 *
 * <p>No mark passes the time up to which its partition has been read, so a fast clock closes
 * nothing for the others. A broker's timestamps tell that time. Producers' timestamps do not, so
 * there it comes from the broker's answers, and in a backlog from the slowest producer.
 */
public final class TopicClock {
  public static final long NEVER = Long.MIN_VALUE;

  /** Later events are rejected as `future_time`, and move no mark. */
  public static final long MOST_MILLIS_AHEAD = 5 * 60_000;

  private static final long LEAD_SAMPLE_MILLIS = 100;
  private static final long LEAD_KEPT_MILLIS = 60_000;

  /** All that the clock of some partitions needs to know of the topic's other partitions. */
  public record Activity(long lead, long lastOnTimeAt, long lastLateAt) implements Serializable {
    public static final Activity NONE = new Activity(NEVER, NEVER, NEVER);

    public Activity and(Activity other) {
      return new Activity(
          Math.max(lead, other.lead),
          Math.max(lastOnTimeAt, other.lastOnTimeAt),
          Math.max(lastLateAt, other.lastLateAt));
    }
  }

  private static final class Partition {
    /** What its events say, and how far the time at which they were sent lets that count. */
    long claimedMark;

    long readMark;

    /** The earliest producer's time since the last one that was found to be safe. */
    long slowestClock = Long.MAX_VALUE;

    long silentMark = NEVER;
    long lastOnTimeAt = NEVER;
    long confirmedSince = NEVER;

    long recordMark() {
      return Math.min(claimedMark, readMark);
    }
  }

  private final boolean followsWallClock;
  private final long lateness;
  private final long idleTime;
  private final Map<Integer, Partition> partitions = new HashMap<>();
  private final NavigableMap<Long, Long> leadByTime = new TreeMap<>();
  private long lead = NEVER;
  private long lastOnTimeAt = NEVER;
  private long lastLateAt = NEVER;

  public TopicClock(boolean followsWallClock, long lateness, long idleTime) {
    this.followsWallClock = followsWallClock;
    this.lateness = lateness;
    this.idleTime = idleTime;
  }

  /** The mark is a restored one, or NEVER. */
  public void addPartition(int number, long recordMark) {
    Partition partition = new Partition();
    partition.claimedMark = recordMark;
    partition.readMark = recordMark;
    partitions.put(number, partition);
    lead = Math.max(lead, recordMark);
  }

  /** An event whose minute is open, with the time at which the broker took it. */
  public void onEvent(int number, long eventTime, long brokerTime, long now) {
    advance(number, markAt(Math.min(eventTime, brokerTime)), markAt(brokerTime), now);
  }

  /**
   * The same, with the time at which its producer says that it was sent. The slowest clock counts
   * once some clock has run on beyond it for long enough that every producer has had its turn.
   */
  public void onProducersEvent(int number, long eventTime, long producerTime, long now) {
    Partition partition = partitions.get(number);
    long time = Math.min(now, Math.max(eventTime, producerTime));
    // History was sent long after it happened, also by a clock that is somewhat wrong.
    long readMark = time - eventTime > MOST_MILLIS_AHEAD ? markAt(eventTime) : NEVER;
    partition.slowestClock = Math.min(partition.slowestClock, time);
    if (time - partition.slowestClock >= MOST_MILLIS_AHEAD) {
      readMark = Math.max(readMark, markAt(partition.slowestClock));
      partition.slowestClock = time;
    }
    advance(number, markAt(Math.min(eventTime, now)), readMark, now);
  }

  /** A promise that the partition will get no event from before the given time. */
  public void onHeartbeat(int number, long time, long sentAt, long now) {
    long mark = Math.min(time - 1, markAt(sentAt));
    advance(number, mark, mark, now);
  }

  public void onLateEvent(long now) {
    lastLateAt = now;
  }

  /** Everything that the partition held at the given time has been read. */
  public void onCaughtUp(int number, long asOf) {
    Partition partition = partitions.get(number);
    readUpTo(partition, markAt(asOf));
    sampleLead(asOf);
    if (partition.confirmedSince == NEVER) {
      partition.confirmedSince = asOf;
    }
    long idleSince = asOf - idleTime;
    if (partition.confirmedSince > idleSince || partition.lastOnTimeAt > idleSince) {
      return;
    }
    if (!followsWallClock) {
      Map.Entry<Long, Long> earlierLead = leadByTime.floorEntry(idleSince);
      partition.silentMark = earlierLead == null ? NEVER : earlierLead.getValue();
    } else if (lastLateAt <= idleSince || lastOnTimeAt > idleSince) {
      // A feed that sends only late events is behind, not silent. The clock waits for it.
      partition.silentMark = markAt(asOf);
    }
  }

  /** Producers have probably lost the broker too, so they get a whole idle time to come back. */
  public void onBrokerUnreachable() {
    partitions.values().forEach(partition -> partition.confirmedSince = NEVER);
  }

  public Activity activity() {
    return new Activity(lead, lastOnTimeAt, lastLateAt);
  }

  public void onOthers(Activity others) {
    Activity all = activity().and(others);
    lead = all.lead;
    lastOnTimeAt = all.lastOnTimeAt;
    lastLateAt = all.lastLateAt;
  }

  public long recordMark(int number) {
    return partitions.get(number).recordMark();
  }

  /** The slowest partition's mark. It may fall when a silent partition wakes up. */
  public long mark() {
    long slowest = partitions.isEmpty() ? NEVER : Long.MAX_VALUE;
    for (Partition partition : partitions.values()) {
      slowest = Math.min(slowest, Math.max(partition.recordMark(), partition.silentMark));
    }
    return slowest;
  }

  private long markAt(long time) {
    return time - lateness - 1;
  }

  private void advance(int number, long claimedMark, long readMark, long now) {
    Partition partition = partitions.get(number);
    partition.claimedMark = Math.max(partition.claimedMark, claimedMark);
    partition.silentMark = NEVER;
    partition.lastOnTimeAt = now;
    lastOnTimeAt = now;
    readUpTo(partition, readMark);
  }

  private void readUpTo(Partition partition, long readMark) {
    partition.readMark = Math.max(partition.readMark, readMark);
    lead = Math.max(lead, partition.recordMark());
  }

  /** The lead is noted no earlier than it was reached, which errs on the side of waiting. */
  private void sampleLead(long asOf) {
    long time = Math.max(asOf, lastOnTimeAt);
    if (leadByTime.isEmpty() || time >= leadByTime.lastKey() + LEAD_SAMPLE_MILLIS) {
      leadByTime.put(time, lead);
      leadByTime.headMap(time - idleTime - LEAD_KEPT_MILLIS).clear();
    }
  }
}
