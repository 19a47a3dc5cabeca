package io.hexlake.cache.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShadowTest {
  private static final int PAGE = 128 * 1024;

  private long now;
  private final Shadow shadow = new Shadow(Duration.ofSeconds(1), () -> now);

  @ParameterizedTest
  @ValueSource(ints = {10, 1_000, 100_000})
  void theWorkingSetIsThatOfTheDistinctPages(int reads) {
    Random chance = new Random(reads);
    long[] files = chance.longs(1 + reads / 20).toArray();
    Set<List<Long>> exact = new HashSet<>();
    for (int read = 0; read < reads; read++, now = 900L * read / reads) {
      long file = files[chance.nextInt(files.length)];
      long start = (long) chance.nextInt(10) * PAGE;
      shadow.add(0, file, start, PAGE);
      exact.add(List.of(file, start));
    }
    assertThat(shadow.reads().workingSetBytes())
        .isCloseTo((long) exact.size() * PAGE, withinPercentage(4));
    assertThat(shadow.reads().blocksRead()).isEqualTo((long) reads * PAGE / Shadow.BLOCK_BYTES);
  }

  @Test
  void readsLeaveTheWindow() {
    shadow.add(1, 1L << 40, 0, 1);
    now = 999;
    shadow.add(2, 2L << 40, 0, 1);
    assertThat(shadow.reads().workingSetBytes()).isEqualTo(2L * Shadow.BLOCK_BYTES);
    now = 1000;
    assertThat(shadow.reads().workingSetBytes()).isEqualTo(Shadow.BLOCK_BYTES);
    assertThat(shadow.reads().partitions().cardinality()).isEqualTo(1);
  }
}
