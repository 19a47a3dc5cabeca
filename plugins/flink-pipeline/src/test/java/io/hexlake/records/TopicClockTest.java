package io.hexlake.records;

import static io.hexlake.records.TopicClock.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TopicClockTest {
  private static final long NOW = 1_700_000_000_000L;
  private static final long LONG_AGO = 1_400_000_000_000L;
  private static final long LATENESS = 5_000;
  private static final long IDLE = 2_000;

  @Test
  void theSlowestPartitionDecides() {
    TopicClock clock = twoPartitions(true);
    clock.onEvent(0, NOW, NOW, NOW);
    assertThat(clock.mark()).isEqualTo(NEVER);
    clock.onEvent(1, NOW - 30_000, NOW, NOW);
    assertThat(clock.mark()).isEqualTo(markOf(NOW - 30_000));
  }

  @Test
  void aFastClockCannotPassTheBroker() {
    TopicClock clock = twoPartitions(false);
    clock.onEvent(0, NOW + 200_000, NOW, NOW);
    clock.onHeartbeat(1, NOW + 900_000, NOW, NOW);
    assertThat(clock.mark()).isEqualTo(markOf(NOW));
  }

  @Test
  void inABacklogAFastProducerClosesNothingForASlowerOne() {
    TopicClock clock = new TopicClock(true, LATENESS, IDLE);
    clock.addPartition(0, NEVER);
    for (long time = NOW - 1_800_000; time < NOW; time += 1_000) {
      clock.onProducersEvent(0, time + 120_000, time + 120_000, NOW);
      assertThat(clock.mark()).isLessThan(time);
      clock.onProducersEvent(0, time, time, NOW);
    }
    assertThat(clock.mark()).isGreaterThan(NOW - 600_000);
    clock.onCaughtUp(0, NOW);
    assertThat(clock.mark()).isEqualTo(markOf(NOW));
  }

  @Test
  void aSlowProducerWithRightEventTimesHoldsNothingBack() {
    TopicClock clock = new TopicClock(true, LATENESS, IDLE);
    clock.addPartition(0, NEVER);
    clock.onProducersEvent(0, NOW, NOW - 120_000, NOW);
    clock.onCaughtUp(0, NOW);
    assertThat(clock.mark()).isEqualTo(markOf(NOW));
  }

  @Test
  void historyFromAProducerClosesItsMinutesAsItIsRead() {
    TopicClock clock = new TopicClock(false, LATENESS, IDLE);
    clock.addPartition(0, NEVER);
    clock.onProducersEvent(0, LONG_AGO, NOW, NOW);
    assertThat(clock.mark()).isEqualTo(markOf(LONG_AGO));
  }

  @Test
  void aBacklogIsNoSilenceHoweverLongItWaits() {
    TopicClock clock = twoPartitions(true);
    clock.onEvent(0, LONG_AGO, NOW, NOW);
    confirm(clock, 1, NOW, NOW + 3_600_000);
    assertThat(clock.mark()).isEqualTo(markOf(LONG_AGO));
  }

  @Test
  void silenceFollowsTheWallClockAfterTheIdleTime() {
    TopicClock clock = twoPartitions(true);
    confirm(clock, 0, NOW, NOW + IDLE);
    confirm(clock, 1, NOW, NOW + IDLE - 100);
    assertThat(clock.mark()).isEqualTo(NEVER);
    clock.onCaughtUp(1, NOW + IDLE);
    assertThat(clock.mark()).isEqualTo(markOf(NOW + IDLE));
  }

  @Test
  void anOutageStartsTheIdleTimeAgain() {
    TopicClock clock = twoPartitions(true);
    confirm(clock, 0, NOW, NOW + IDLE);
    confirm(clock, 1, NOW, NOW + IDLE);
    clock.onBrokerUnreachable();
    clock.onCaughtUp(0, NOW + 600_000);
    clock.onCaughtUp(1, NOW + 600_000);
    assertThat(clock.mark()).isEqualTo(markOf(NOW + IDLE));
  }

  @Test
  void theWallClockWaitsForAFeedThatIsBehindButNotForOneLateSender() {
    TopicClock clock = twoPartitions(true);
    clock.onLateEvent(NOW + IDLE);
    confirm(clock, 0, NOW, NOW + IDLE);
    confirm(clock, 1, NOW, NOW + IDLE);
    assertThat(clock.mark()).isEqualTo(NEVER);
    clock.onEvent(0, NOW + IDLE, NOW + IDLE, NOW + IDLE);
    clock.onCaughtUp(1, NOW + IDLE);
    assertThat(clock.mark()).isEqualTo(markOf(NOW + IDLE));
  }

  @Test
  void byTheDataClockAnIdlePartitionFollowsTheLeaderOneIdleTimeLater() {
    TopicClock clock = twoPartitions(false);
    confirm(clock, 1, NOW - 60_000, NOW);
    clock.onEvent(0, LONG_AGO, NOW, NOW + 50);
    confirm(clock, 1, NOW + 100, NOW + IDLE);
    assertThat(clock.mark()).isEqualTo(NEVER);
    confirm(clock, 1, NOW + IDLE, NOW + 3_600_000);
    confirm(clock, 0, NOW, NOW + 3_600_000);
    assertThat(clock.mark()).isEqualTo(markOf(LONG_AGO));
  }

  @Test
  void aPartitionThatWakesUpHoldsTheTopicAgain() {
    TopicClock clock = twoPartitions(false);
    clock.onEvent(0, LONG_AGO, NOW, NOW);
    confirm(clock, 1, NOW, NOW + 2 * IDLE);
    clock.onEvent(1, LONG_AGO - 1_000, NOW, NOW + 2 * IDLE);
    assertThat(clock.mark()).isEqualTo(markOf(LONG_AGO - 1_000));
  }

  private static TopicClock twoPartitions(boolean followsWallClock) {
    TopicClock clock = new TopicClock(followsWallClock, LATENESS, IDLE);
    clock.addPartition(0, NEVER);
    clock.addPartition(1, NEVER);
    return clock;
  }

  private static void confirm(TopicClock clock, int partition, long from, long to) {
    for (long time = from; time <= to; time += 100) {
      clock.onCaughtUp(partition, time);
    }
  }

  private static long markOf(long time) {
    return time - LATENESS - 1;
  }
}
