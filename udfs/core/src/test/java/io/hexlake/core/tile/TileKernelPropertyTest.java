package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import io.hexlake.core.tile.BruteForce.Count;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/** The fast path against brute force. Values must be equal to the last bit. */
class TileKernelPropertyTest {
  private static final int[] RINGS = {0, 1, 2, 3, 4, 5, 10, 15, 20};
  private static final int[] WINDOWS = {1, 2, 4, 8, 16, 32};

  @Property(tries = 150, seed = "1", shrinking = ShrinkingMode.OFF)
  void anywhereOnTheGlobe(@ForAll @IntRange(min = 5, max = 15) int resolution, @ForAll long seed) {
    Random random = new Random(seed);
    assertExact(scatter(anywhere(resolution, random), 25, random), RINGS, WINDOWS);
  }

  @Example
  void onAndBesideAPentagonAtEveryResolution() {
    Random random = new Random(2);
    for (int resolution = 0; resolution <= 15; resolution++) {
      long pentagon = pick(List.copyOf(H3.getPentagons(resolution)), random);
      assertExact(scatter(pentagon, 12, random), RINGS, WINDOWS);
    }
  }

  /** Here flat tiles border on curved ones, and local IJ is closest to going wrong. */
  @Property(tries = 200, seed = "3", shrinking = ShrinkingMode.OFF)
  void inTheTilesAroundAPentagon(
      @ForAll @IntRange(min = 5, max = 15) int resolution, @ForAll long seed) {
    Random random = new Random(seed);
    long pentagonTile = pick(List.copyOf(H3.getPentagons(resolution - Tiles.DEPTH)), random);
    long tile = pick(H3.gridDiskDistances(pentagonTile, 3).get(2 + random.nextInt(2)), random);
    assertExact(
        scatter(pick(H3.cellToChildren(tile, resolution), random), 25, random), RINGS, WINDOWS);
  }

  /** A tile is a base cell here, and each pair of base cells meets in its own way. */
  @Example
  void acrossEveryBorderOfTheFlatBaseCells() {
    Random random = new Random(4);
    List<Long> flat =
        H3.getRes0Cells().stream()
            .filter(base -> FlatTile.isFlat(CellBits.centerChild(base, 4), 20))
            .toList();
    assertThat(flat).hasSize(50);
    for (long base : flat) {
      List<Count> counts = new ArrayList<>();
      for (long cell : H3.gridDiskDistances(CellBits.centerChild(base, 4), 30).get(30)) {
        if (random.nextInt(15) == 0 && !Pentagons.within(cell, 30)) {
          counts.add(new Count(cell, 1, 1 + random.nextInt(9)));
        }
      }
      assertExact(counts, new int[] {3, 10}, new int[] {1});
    }
  }

  @Property(tries = 40, seed = "5", shrinking = ShrinkingMode.OFF)
  void withOtherRingsAndWindows(
      @ForAll @IntRange(min = 8, max = 15) int resolution, @ForAll long seed) {
    Random random = new Random(seed);
    int[] rings = random.ints(3, 0, FeatureSet.MAX_RING + 1).distinct().sorted().toArray();
    int[] windows = random.ints(3, 1, 60).distinct().sorted().toArray();
    assertExact(scatter(anywhere(resolution, random), 25, random), rings, windows);
  }

  /** The ring reaches over tiles that are flat for a smaller one. */
  @Property(tries = 12, seed = "8", shrinking = ShrinkingMode.OFF)
  void withTheLargestRingWhereFlatTilesEnd(
      @ForAll @IntRange(min = 6, max = 15) int resolution, @ForAll long seed) {
    Random random = new Random(seed);
    long pentagonTile = pick(List.copyOf(H3.getPentagons(resolution - Tiles.DEPTH)), random);
    long tile = pick(H3.gridDiskDistances(pentagonTile, 4).get(3 + random.nextInt(2)), random);
    List<Count> counts = List.of(new Count(H3.cellToCenterChild(tile, resolution), 1, 3));
    assertExact(counts, new int[] {21, FeatureSet.MAX_RING}, new int[] {1});
  }

  @Property(tries = 400, seed = "6", shrinking = ShrinkingMode.OFF)
  void routingFindsExactlyTheTilesOfTheDisk(
      @ForAll @IntRange(min = 5, max = 15) int resolution,
      @ForAll @IntRange(min = 0, max = 40) int ring,
      @ForAll long seed) {
    long cell = anywhere(resolution, new Random(seed));
    List<Long> tiles = new ArrayList<>();
    TileRouter.route(cell, ring, ServiceArea.EVERYWHERE, tiles::add);
    assertThat(tiles)
        .containsExactlyInAnyOrderElementsOf(
            H3.gridDisk(cell, ring).stream()
                .map(member -> H3.cellToParent(member, resolution - Tiles.DEPTH))
                .collect(toSet()));
  }

  @Property(tries = 100, seed = "7")
  void packsJoinAndKeepEveryCount(@ForAll @IntRange(max = 15) int resolution, @ForAll long seed) {
    Random random = new Random(seed);
    List<Count> counts =
        IntStream.range(0, 6)
            .mapToObj(
                n -> new Count(anywhere(resolution, random), n - 3, 1 + random.nextInt(1 << 30)))
            .toList();
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    for (List<Count> half : List.of(counts.subList(0, 3), counts.subList(3, 6))) {
      CountPacker packer = new CountPacker();
      half.forEach(count -> packer.add(count.age(), count.cell(), count.count()));
      joined.writeBytes(packer.pack());
    }
    List<Count> read = new ArrayList<>();
    PackedCounts.forEach(
        joined.toByteArray(),
        (minute, cell, count, units) -> read.add(new Count(cell, (int) minute, (int) count)));
    assertThat(read).isEqualTo(counts);
  }

  private static void assertExact(List<Count> counts, int[] rings, int[] windows) {
    FeatureSet features = new FeatureSet(listed(rings), listed(windows));
    Map<Long, List<Float>> expected = BruteForce.byDefinition(counts, rings, windows);
    Map<Long, List<Float>> actual = BruteForce.byTiles(counts, features, ServiceArea.EVERYWHERE);
    assertThat(expected).isNotEmpty();
    assertThat(actual.keySet().equals(expected.keySet())).as("cells for %s", counts).isTrue();
    expected.forEach(
        (cell, row) -> assertThat(actual.get(cell)).as("cell %x", cell).isEqualTo(row));
  }

  /** The first count is in the shortest window. Others may be too old or too new for any. */
  private static List<Count> scatter(long middle, int radius, Random random) {
    List<Long> cells = H3.gridDisk(middle, radius);
    List<Count> counts = new ArrayList<>(List.of(new Count(middle, 1, 1)));
    for (int more = random.nextInt(8); more > 0; more--) {
      counts.add(new Count(pick(cells, random), random.nextInt(36), 1 + random.nextInt(1000)));
    }
    return counts;
  }

  private static long anywhere(int resolution, Random random) {
    double lat = Math.toDegrees(Math.asin(random.nextDouble(-1, 1)));
    return H3.latLngToCell(lat, random.nextDouble(-180, 180), resolution);
  }

  private static long pick(List<Long> cells, Random random) {
    return cells.get(random.nextInt(cells.size()));
  }

  private static String listed(int[] values) {
    return Arrays.stream(values).mapToObj(Integer::toString).collect(joining(","));
  }
}
