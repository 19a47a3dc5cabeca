package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.Tiles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** A measure's columns against exact arithmetic. Values must be equal to the last bit. */
class MeasuresTest {
  private static final long CELL = H3.latLngToCell(37.775, -122.418, 9);

  /** One counted event. Its units are null if it has no value. */
  private record Event(long cell, int age, Long units) {}

  @Property(tries = 60, seed = "1", shrinking = ShrinkingMode.OFF)
  void onFlatTilesAndPentagons(
      @ForAll @IntRange(min = 2, max = 15) int resolution,
      @ForAll boolean isPentagon,
      @ForAll long seed) {
    Random random = new Random(seed);
    long middle =
        isPentagon
            ? List.copyOf(H3.getPentagons(resolution)).get(random.nextInt(12))
            : H3.latLngToCell(random.nextDouble(-80, 80), random.nextDouble(-180, 180), resolution);
    List<Long> cells = H3.gridDisk(middle, 3);
    List<Event> events = new ArrayList<>(List.of(new Event(middle, 1, null)));
    for (int more = 0; more < 30; more++) {
      Long units = random.nextInt(4) == 0 ? null : random.nextLong() >> random.nextInt(23, 64);
      events.add(new Event(cells.get(random.nextInt(cells.size())), random.nextInt(1, 30), units));
    }
    int ring = random.nextInt(6);
    int window = random.nextInt(1, 30);
    int decimals = random.nextInt(FeatureSet.MAX_DECIMALS + 1);
    Map<Long, List<Float>> actual = compute(events, ring, window, decimals);
    assertThat(actual).containsKey(middle);
    actual.forEach(
        (cell, row) -> {
          Map<Long, Integer> disk = Pentagons.distances(cell, ring);
          List<Long> values =
              events.stream()
                  .filter(e -> e.units != null && e.age <= window && disk.containsKey(e.cell))
                  .map(Event::units)
                  .toList();
          BigDecimal sum = BigDecimal.valueOf(values.stream().mapToLong(n -> n).sum(), decimals);
          float mean = values.isEmpty() ? Float.NaN : rounded(sum, values.size());
          assertThat(row).containsExactly(rounded(sum, 1), mean, (float) values.size());
        });
  }

  /** Its sum lies just above halfway between two floats, and a double would make that a tie. */
  @Test
  void aValueIsRoundedOnce() {
    long units = (1L << 60) + (1L << 36) + 1;
    assertThat((float) (double) units).isEqualTo(0x1p60f);
    assertThat(compute(List.of(new Event(CELL, 1, units)), 0, 1, 0).get(CELL))
        .containsExactly(Math.nextUp(0x1p60f), Math.nextUp(0x1p60f), 1f);
  }

  @Test
  void aColumnOfAnUndeclaredMeasureIsRefused() {
    assertThatThrownBy(() -> FeatureSet.ofColumns("tip_sum_ring0_1min", "fare:2"))
        .hasMessage("Invalid column 'tip_sum_ring0_1min': its measure must be one of [fare]");
  }

  private static float rounded(BigDecimal sum, int count) {
    return Float.parseFloat(sum.divide(BigDecimal.valueOf(count), new MathContext(200)).toString());
  }

  /** The rows of the first event's tile. Another measure comes first, and has no value. */
  private static Map<Long, List<Float>> compute(
      List<Event> events, int ring, int window, int decimals) {
    CountPacker counts = new CountPacker();
    CountPacker totals = new CountPacker();
    for (Event event : events) {
      counts.add(-event.age, event.cell, 1);
      if (event.units != null) {
        totals.add(-event.age, event.cell, 1, event.units);
      }
    }
    String names = "b_sum_#,b_mean_#,b_count_#".replace("#", "ring" + ring + "_" + window + "min");
    Map<Long, List<Float>> rows = new HashMap<>();
    new TileKernel(FeatureSet.ofColumns(names + ",ring7_40min", "a:1,b:" + decimals))
        .compute(
            Tiles.of(events.get(0).cell),
            0,
            counts.pack(),
            ServiceArea.EVERYWHERE,
            (cell, values) -> rows.put(cell, List.of(values[0], values[1], values[2])),
            new byte[0],
            totals.pack());
    return rows;
  }
}
