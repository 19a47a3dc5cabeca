package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.table.data.RowData;

/**
 * Closes minutes. Just before the watermark passes the end of one, it gets a tick: a row with no
 * record, so that the pipeline can log a quiet minute too. The tick also says whether the minute
 * may lack records that Kafka lost.
 */
final class Minutes {
  private static final long MINUTE = 60_000;

  /** A longer leap, as after one record with a wrong year, is not logged as quiet time. */
  private static final long MOST_TICKS_AT_ONCE = 7 * 24 * 60;

  /** The lost time in such a leap is logged this far from its ends, where windows reach into it. */
  private static final long TICKS_AT_EACH_END_OF_A_LOSS = 24 * 60;

  private final Losses losses;
  private final RecordRows rows;
  private final boolean emitsTicks;
  private volatile long watermark;
  private long nextTick;
  private long announced = NEVER;

  Minutes(long watermark, long nextTick, Losses losses, RecordRows rows, boolean emitsTicks) {
    this.emitsTicks = emitsTicks;
    this.losses = losses;
    this.rows = rows;
    this.watermark = watermark;
    this.nextTick = nextTick;
  }

  long watermark() {
    return watermark;
  }

  long nextTick() {
    return nextTick;
  }

  boolean isClosed(long time) {
    return (Math.floorDiv(time, MINUTE) + 1) * MINUTE - 1 <= watermark;
  }

  /** A stream begins with its earliest event that is on time, or else with its first mark. */
  void begin(long time) {
    long minute = Math.floorDiv(time, MINUTE);
    nextTick = nextTick == NEVER ? minute : Math.min(nextTick, minute);
  }

  /** Moves the watermark at once if that closes a minute, and otherwise only when it is due. */
  void advance(long mark, boolean isDue, ReaderOutput<RowData> output) {
    if (mark > watermark) {
      begin(mark + 1);
      long firstOpen = Math.floorDiv(mark + 1, MINUTE);
      if (firstOpen - nextTick > MOST_TICKS_AT_ONCE) {
        long lossEnd = Math.min(firstOpen - 1, firstWholeMinute());
        tickUntil(Math.min(lossEnd, nextTick + TICKS_AT_EACH_END_OF_A_LOSS), output);
        nextTick = Math.max(nextTick, lossEnd - TICKS_AT_EACH_END_OF_A_LOSS);
        tickUntil(lossEnd, output);
        nextTick = firstOpen - 1;
      }
      tickUntil(firstOpen, output);
      watermark = isDue ? mark : watermark;
    }
    announce(output);
  }

  private void tickUntil(long firstOpen, ReaderOutput<RowData> output) {
    for (; nextTick < firstOpen; nextTick++) {
      watermark = (nextTick + 1) * MINUTE - 1;
      if (emitsTicks) {
        output.collect(rows.tick(watermark, nextTick < firstWholeMinute()));
      }
      announce(output);
    }
  }

  /** From this minute on, no record is lost. */
  private long firstWholeMinute() {
    return (losses.latestOfAll() + MINUTE - 1) / MINUTE;
  }

  private void announce(ReaderOutput<RowData> output) {
    if (watermark > announced) {
      announced = watermark;
      output.emitWatermark(new Watermark(watermark));
    }
  }
}
