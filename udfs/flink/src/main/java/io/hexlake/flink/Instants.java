package io.hexlake.flink;

import java.time.Instant;

/** Instants as the whole numbers that the core works with. */
final class Instants {
  private Instants() {}

  static long epochMicros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }

  static long epochMinute(Instant time) {
    return Math.floorDiv(time.getEpochSecond(), 60);
  }
}
