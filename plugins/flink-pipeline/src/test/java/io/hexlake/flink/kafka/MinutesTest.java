package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.table.data.RowData;
import org.junit.jupiter.api.Test;

class MinutesTest {
  private static final long MINUTE = 60_000;
  private static final long DAY = 24 * 60;
  private static final long LATENESS = 5_000;
  private static final long FAR_AHEAD = 1_000 * DAY * MINUTE;

  private final Losses losses = new Losses(Losses.State.NONE, LATENESS);
  private final RecordRows rows = new RecordRows(List.of());
  private final Minutes minutes = new Minutes(100 * MINUTE - 1, 100, losses, rows, true);
  private final Ticks ticks = new Ticks();

  @Test
  void eachMinuteGetsOneTickBeforeTheWatermarkPassesIt() {
    minutes.advance(102 * MINUTE + 30_000, true, ticks);
    closeUntil(103);
    assertThat(ticks.whole).containsExactly(100L, 101L, 102L);
    assertThat(minutes.isClosed(103 * MINUTE - 1)).isTrue();
    assertThat(minutes.isClosed(103 * MINUTE)).isFalse();
  }

  @Test
  void aStreamBeginsWithItsEarliestEvent() {
    Minutes fresh = new Minutes(NEVER, NEVER, losses, rows, true);
    fresh.begin(7 * MINUTE + 1);
    fresh.begin(5 * MINUTE + 1);
    fresh.advance(8 * MINUTE - 1, false, ticks);
    assertThat(ticks.whole).containsExactly(5L, 6L, 7L);
  }

  @Test
  void sevenDaysAreQuietAndALongerLeapIsPassedOver() {
    closeUntil(100 + 7 * DAY);
    assertThat(ticks.whole).hasSize((int) (7 * DAY));
    ticks.whole.clear();
    closeUntil(101 + 14 * DAY);
    assertThat(ticks.whole).containsExactly(100 + 14 * DAY);
    assertThat(ticks.lost).isEmpty();
  }

  @Test
  void aLossReachesTheLatenessBeyondTheNextRecordOfItsPartition() {
    losses.onLoss(1, 30, FAR_AHEAD);
    losses.onRecord(0, 101 * MINUTE);
    losses.onRecord(1, 103 * MINUTE - LATENESS + 1);
    losses.onRecord(1, 105 * MINUTE);
    closeUntil(106);
    assertThat(ticks.lost).containsExactly(100L, 101L, 102L, 103L);
    assertThat(ticks.whole).containsExactly(104L, 105L);
    assertThat(losses.records()).isEqualTo(30);
  }

  @Test
  void aLossThatNoRecordFollowsReachesTheMomentWhenItWasFound() {
    losses.onLoss(1, 30, 101 * MINUTE + 1);
    closeUntil(103);
    losses.onRecord(1, 110 * MINUTE);
    closeUntil(105);
    assertThat(ticks.lost).containsExactly(100L, 101L);
    assertThat(ticks.whole).containsExactly(102L, 103L, 104L);
  }

  @Test
  void anyPartitionEndsTheLossOfAWholeTopic() {
    losses.onLoss(Losses.WHOLE_TOPIC, 0, FAR_AHEAD);
    losses.onRecord(2, 101 * MINUTE);
    closeUntil(103);
    assertThat(ticks.lost).containsExactly(100L, 101L);
  }

  @Test
  void aLeapLogsBothEndsOfItsLostTime() {
    long lossEnd = 100 + 20 * DAY;
    losses.onLoss(0, 1, FAR_AHEAD);
    losses.onRecord(0, lossEnd * MINUTE - LATENESS);
    closeUntil(lossEnd + 3 * DAY);
    LongStream ends =
        LongStream.concat(
            LongStream.range(100, 100 + DAY), LongStream.range(lossEnd - DAY, lossEnd));
    assertThat(ticks.lost).isEqualTo(ends.boxed().toList());
    assertThat(ticks.whole).containsExactly(lossEnd + 3 * DAY - 1);
  }

  private void closeUntil(long minute) {
    minutes.advance(minute * MINUTE - 1, false, ticks);
  }

  /** The minutes that got a tick. It fails on one that the watermark has passed. */
  private static final class Ticks implements ReaderOutput<RowData> {
    final List<Long> whole = new ArrayList<>();
    final List<Long> lost = new ArrayList<>();
    private long watermark = NEVER;

    @Override
    public void collect(RowData tick) {
      long time = tick.getTimestamp(11, 3).getMillisecond();
      assertThat(time).isGreaterThan(watermark);
      (tick.isNullAt(8) ? whole : lost).add(time / MINUTE);
    }

    @Override
    public void collect(RowData tick, long timestamp) {
      collect(tick);
    }

    @Override
    public void emitWatermark(Watermark mark) {
      assertThat(mark.getTimestamp()).isGreaterThan(watermark);
      watermark = mark.getTimestamp();
    }

    @Override
    public void markIdle() {
      throw new AssertionError("A topic is never idle");
    }

    @Override
    public void markActive() {}

    @Override
    public SourceOutput<RowData> createOutputForSplit(String split) {
      return this;
    }

    @Override
    public void releaseOutputForSplit(String split) {}
  }
}
