package io.hexlake.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class DelaysTest {
  private static final long MINUTE = 60_000;
  private static final long NOW = 30_000_000 * MINUTE;

  private final Delays delays = new Delays();

  @Test
  void anEventNeedsLatenessOnlyFromTheEndOfItsMinute() {
    for (int number = 0; number < 98; number++) {
      delays.onEvent(NOW + 9_000, NOW + 10_000, NOW);
    }
    delays.onEvent(NOW - 20_000, NOW + 30_000, NOW);
    delays.onEvent(NOW - 20_000, NOW + 70_000, NOW);
    assertThat(delays.delay(50, NOW)).isCloseTo(1_000, withinPercentage(1));
    assertThat(delays.delay(99, NOW)).isCloseTo(50_000, withinPercentage(1));
    assertThat(delays.latenessFor(98, NOW)).isZero();
    assertThat(delays.latenessFor(99, NOW)).isCloseTo(30_000, withinPercentage(1));
  }

  @Test
  void eventsAreForgottenAfterTwentyMinutes() {
    delays.onEvent(NOW, NOW, NOW);
    assertThat(delays.delay(50, NOW + 19 * MINUTE)).isZero();
    assertThat(delays.delay(50, NOW + 20 * MINUTE)).isEqualTo(Delays.NONE);
  }
}
