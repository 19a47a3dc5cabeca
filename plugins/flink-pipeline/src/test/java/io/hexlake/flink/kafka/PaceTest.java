package io.hexlake.flink.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PaceTest {
  private final Pace pace = new Pace(100, 5_300);

  @Test
  void aRestingReaderAsksJustAsAMinuteCanClose() {
    assertThat(questions(0)).containsExactly(63_300L, 64_300L, 65_300L);
  }

  @Test
  void aBusyReaderAsksAtTheWatermarkInterval() {
    assertThat(questions(62_000)).hasSize(29).startsWith(63_107L, 63_207L);
  }

  private List<Long> questions(long lastRecordAt) {
    List<Long> times = new ArrayList<>();
    long askedAt = 63_007;
    for (long now = askedAt; now < 66_000; now += pace.millisUntilPoll(lastRecordAt, now)) {
      if (pace.isQuestionDue(askedAt, lastRecordAt, now)) {
        askedAt = now;
        times.add(now);
      }
    }
    return times;
  }
}
