package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.Tiles;
import io.hexlake.core.tile.LabelKernel.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** From the lake's packs to the values of labels, against the definition. */
class LabelKernelTest {
  private static final long CELL = H3.latLngToCell(37.775, -122.418, 9);
  private static final long START = 24_000_000;
  private static final int[] RINGS = {0, 2, 5};
  private static final int[] WINDOWS = {1, 7, 20};

  private record Event(long minute, long cell, long units) {}

  @Property(tries = 40, seed = "1", shrinking = ShrinkingMode.OFF)
  void onFlatTilesAndPentagons(
      @ForAll @IntRange(min = 2, max = 15) int resolution,
      @ForAll boolean isPentagon,
      @ForAll long seed) {
    Random random = new Random(seed);
    long middle =
        isPentagon
            ? List.copyOf(H3.getPentagons(resolution)).get(random.nextInt(12))
            : H3.latLngToCell(random.nextDouble(-80, 80), random.nextDouble(-180, 180), resolution);
    List<Long> cells = H3.gridDisk(middle, 7);
    List<Event> events = new ArrayList<>();
    List<Label> labels = new ArrayList<>(List.of(new Label(START + 30, middle)));
    for (int more = 0; more < 60; more++) {
      long cell = cells.get(random.nextInt(cells.size()));
      events.add(new Event(START + random.nextInt(60), cell, random.nextInt(-999, 999)));
      if (Tiles.of(cell) == Tiles.of(middle)) {
        labels.add(new Label(START + random.nextInt(-5, 90), cell));
      }
    }
    float[][] rows = new LabelKernel(features()).compute(labels, packsNear(middle, events));
    for (int position = 0; position < rows.length; position++) {
      assertThat(rows[position]).containsExactly(byDefinition(labels.get(position), events));
    }
  }

  @Test
  void labelsOfTwoTilesAreRefused() {
    List<Label> labels = List.of(new Label(0, CELL), new Label(0, H3.latLngToCell(0, 0, 9)));
    assertThatThrownBy(() -> new LabelKernel(features()).compute(labels, List.of()))
        .hasMessageEndingWith("labels must be H3 cells of one tile");
  }

  @Test
  void unpackingGivesTheEntriesAddedUpByCell() {
    List<long[]> entries =
        List.of(new long[] {CELL, 2, 1, -50, 0, 0}, new long[] {CELL, 1, 1, 20, 1, 7});
    assertThat(MinutePacks.unpack(MinutePacks.pack(START, 2, entries)))
        .containsExactly(new long[] {CELL, 3, 2, -30, 1, 7});
  }

  private static FeatureSet features() {
    List<String> names = new ArrayList<>();
    for (int ring : RINGS) {
      for (int window : WINDOWS) {
        names.add("#,fare_sum_#".replace("#", "ring" + ring + "_" + window + "min"));
      }
    }
    return FeatureSet.ofColumns(String.join(",", names), "fare:0");
  }

  private static List<byte[][]> packsNear(long cell, List<Event> events) {
    return events.stream()
        .map(e -> MinutePacks.pack(e.minute, 1, List.of(new long[] {e.cell, 1, 1, e.units})))
        .map(packs -> MinutePacks.byTile(packs, RINGS[RINGS.length - 1], ServiceArea.EVERYWHERE))
        .map(byTile -> byTile.get(Tiles.of(cell)))
        .filter(Objects::nonNull)
        .toList();
  }

  private static float[] byDefinition(Label label, List<Event> events) {
    float[] values = new float[2 * RINGS.length * WINDOWS.length];
    int position = 0;
    for (int ring : RINGS) {
      Map<Long, Integer> disk = Pentagons.distances(label.cell(), ring);
      for (int window : WINDOWS) {
        List<Event> held =
            events.stream()
                .filter(e -> e.minute < label.windowEnd() && e.minute >= label.windowEnd() - window)
                .filter(e -> disk.containsKey(e.cell))
                .toList();
        values[position++] = (float) (held.size() / ((double) disk.size() * window));
        values[position++] = (float) held.stream().mapToLong(Event::units).sum();
      }
    }
    return values;
  }
}
