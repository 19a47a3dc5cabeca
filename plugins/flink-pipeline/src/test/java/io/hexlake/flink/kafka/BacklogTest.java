package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexlake.records.TopicClock;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BacklogTest {
  private static final long NOW = 1_700_000_000_000L;
  private static final long WAIT = 90_000;

  private final TopicClock clock = new TopicClock(true, 0, 2_000);
  private final Backlog backlog = new Backlog(clock, partition -> 10, WAIT);

  @BeforeEach
  void addPartition() {
    clock.addPartition(0, NEVER);
  }

  @Test
  void anOpenTransactionIsNoSilenceUntilItHangs() {
    answer(NOW, NOW + WAIT - 1_000, 10, 25);
    assertThat(clock.mark()).isEqualTo(NEVER);
    assertThat(backlog.records()).isEqualTo(15);
    answer(NOW + WAIT, NOW + WAIT + 2_000, 10, 25);
    assertThat(clock.mark()).isEqualTo(NOW + WAIT + 2_000 - 1);
    assertThat(backlog.transactionSince()).isEqualTo(NOW);
  }

  @Test
  void eachTransactionHasItsOwnWait() {
    answer(NOW, NOW + WAIT - 1_000, 9, 25);
    answer(NOW + WAIT, NOW + WAIT + 9_000, 10, 25);
    assertThat(clock.mark()).isEqualTo(NEVER);
    assertThat(backlog.transactionSince()).isEqualTo(NOW + WAIT);
  }

  @Test
  void committedRecordsBeforeAHangingTransactionAreStillAwaited() {
    answer(NOW, NOW + 2 * WAIT, 11, 25);
    assertThat(clock.mark()).isEqualTo(NEVER);
  }

  private void answer(long from, long to, long stableEnd, long end) {
    for (long time = from; time <= to; time += 1_000) {
      backlog.onAnswer(
          new EndOffsets.Answer(time, Uuid.ONE_UUID, Map.of(0, end), Map.of(0, stableEnd)));
      backlog.reportCaughtUp();
    }
  }
}
