package io.hexlake.cache.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final List<String> KEYS =
      IntStream.range(0, 20_000).mapToObj(number -> "s3://lake/" + number + ".parquet").toList();

  private long now;
  private final Placement placement = new Placement(2, 1000, Duration.ofMinutes(10), () -> now);

  private static Set<String> workers(int first, int end) {
    return IntStream.range(first, end).mapToObj(number -> "w" + number).collect(Collectors.toSet());
  }

  private Map<String, List<String>> placeAll(Set<String> workers) {
    placement.observe(workers);
    return KEYS.stream().collect(Collectors.toMap(key -> key, key -> placement.place(key, 0)));
  }

  @Test
  void keysSpreadEvenly() {
    var counts =
        placeAll(workers(0, 10)).values().stream()
            .collect(Collectors.groupingBy(owners -> owners, Collectors.counting()));
    assertThat(counts).hasSize(10);
    assertThat(counts.values()).allMatch(count -> count > 1_750 && count < 2_250);
  }

  @Test
  void aNewWorkerTakesItsShareAndNoOtherKeyMoves() {
    var before = placeAll(workers(0, 9));
    var after = placeAll(workers(0, 10));
    List<String> moved =
        KEYS.stream().filter(key -> !before.get(key).equals(after.get(key))).toList();
    assertThat(moved)
        .hasSizeBetween(1_800, 2_200)
        .allMatch(key -> after.get(key).equals(List.of("w9")));
  }

  @Test
  void aWorkerThatIsAwayKeepsItsKeysAndItsReplicasStandIn() {
    var before = placeAll(workers(0, 4));
    now += Duration.ofHours(5).toMillis(); // nobody looked meanwhile, so this does not count
    var during = placeAll(workers(2, 4));
    Ring ring = new Ring(workers(0, 4), 1000);
    for (String key : KEYS) {
      var left = ring.owners(key, 2).stream().filter(workers(2, 4)::contains).limit(1).toList();
      assertThat(during.get(key)).isEqualTo(left);
    }
    assertThat(during.values()).contains(List.of());
    now += Duration.ofMinutes(9).toMillis();
    assertThat(placeAll(workers(2, 4))).isEqualTo(during);
    assertThat(placeAll(workers(0, 4))).isEqualTo(before);
  }

  @Test
  void afterTheGracePeriodTheOthersOwnEveryKey() {
    placeAll(workers(0, 4));
    placeAll(workers(2, 4));
    now += Duration.ofMinutes(10).toMillis();
    assertThat(placeAll(workers(2, 4)).values()).containsOnly(List.of("w2"), List.of("w3"));
  }

  @Test
  void aBusyOwnerSharesWithItsReplicaUntilItHasRested() {
    placement.observe(workers(0, 3));
    List<String> owners = new Ring(workers(0, 3), 1000).owners("hot", 2);
    for (int split = 0; split < Placement.BUSY_SPLITS; split++) {
      assertThat(placement.place("hot", 1)).containsExactly(owners.get(0));
    }
    assertThat(placement.place("hot", 1)).isEqualTo(owners);
    now += 10_000;
    placement.observe(workers(0, 3));
    assertThat(placement.place("hot", 1)).containsExactly(owners.get(0));
  }

  @Test
  void withNoWorkerNothingIsPreferred() {
    assertThat(placeAll(Set.of()).values()).containsOnly(List.of());
  }
}
