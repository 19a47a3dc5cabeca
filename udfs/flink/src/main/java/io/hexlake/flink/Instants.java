package io.hexlake.flink;

import org.apache.flink.table.data.TimestampData;

/** Instants as the whole numbers that the core works with. */
final class Instants {
  private Instants() {}

  static long epochMicros(TimestampData time) {
    return time.getMillisecond() * 1_000 + time.getNanoOfMillisecond() / 1_000;
  }

  static long epochMinute(TimestampData time) {
    return Math.floorDiv(time.getMillisecond(), 60_000);
  }
}
