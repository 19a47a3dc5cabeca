package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;
import static io.hexlake.core.tile.FeatureSet.MAX_RING;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The rule that tells where local IJ may be trusted, for the largest ring. The running sums are
 * exact on a tile if two things hold, and these tests check each.
 *
 * <ol>
 *   <li>No path of that many steps leaves the surrounding tiles that the rule looks at.
 *   <li>Those tiles lie on one grid: cells that are neighbours in H3 are one step apart on it. A
 *       tile without a pentagon is rigid, so it is enough to check a few cells on each border.
 * </ol>
 */
class FlatRuleTest {
  private static final int TILE_RINGS = FlatTile.tileRings(MAX_RING);

  /** The grid looks the same around every flat tile whose resolution has the same parity. */
  @ParameterizedTest
  @ValueSource(ints = {8, 9})
  void noRingLeavesTheTilesThatTheRuleLooksAt(int resolution) {
    long tile = H3.latLngToCell(37.8, -122.4, resolution - Tiles.DEPTH);
    Set<Long> reached = new HashSet<>(H3.cellToChildren(tile, resolution));
    List<Long> frontier = List.copyOf(reached);
    for (int steps = 1; steps <= MAX_RING; steps++) {
      frontier = frontier.stream().flatMap(FlatRuleTest::around).filter(reached::add).toList();
      assertThat(frontier.stream().map(Tiles::of).collect(toSet()))
          .isSubsetOf(H3.gridDisk(tile, FlatTile.tileRings(steps)));
    }
  }

  @Test
  void everyFlatTileOfTheCoarseResolutionsHasOneGrid() {
    List<Long> tiles = new ArrayList<>();
    for (long base : H3.getRes0Cells()) {
      for (int resolution = 0; resolution <= 2; resolution++) {
        tiles.addAll(H3.cellToChildren(base, resolution));
      }
    }
    assertThat(tiles.stream().filter(FlatRuleTest::isCheckedAsFlat)).hasSizeGreaterThan(5_000);
  }

  /** These are the flat tiles nearest to a pentagon, and all of its five seams run between them. */
  @Test
  void theFlatTilesAroundEachPentagonHaveOneGrid() {
    for (int resolution = 3; resolution <= 15 - Tiles.DEPTH; resolution++) {
      for (long pentagon : H3.getPentagons(resolution)) {
        List<Long> circle = H3.gridDiskDistances(pentagon, TILE_RINGS + 1).get(TILE_RINGS + 1);
        assertThat(circle).hasSize(20).allMatch(FlatRuleTest::isCheckedAsFlat);
      }
    }
  }

  private static boolean isCheckedAsFlat(long tile) {
    int resolution = H3.getResolution(tile) + Tiles.DEPTH;
    long center = H3.cellToCenterChild(tile, resolution);
    if (!FlatTile.isFlat(center, MAX_RING)) {
      return false;
    }
    FlatTile flat = new FlatTile(center, MAX_RING);
    for (long other : H3.gridDisk(tile, TILE_RINGS)) {
      Set<Long> bordering = new HashSet<>();
      long middle = H3.cellToCenterChild(other, resolution);
      // The same digit four times leads to the rim, and there is one digit for each side.
      for (int digit = 1; digit <= 6; digit++) {
        long cell = CellBits.withDigits(middle, digit * 01111);
        for (long neighbor : H3.gridDisk(cell, 1)) {
          bordering.add(Tiles.of(neighbor));
          Offset place = flat.place(neighbor);
          if (neighbor != cell && place != null && place.minus(flat.place(cell)).steps() != 1) {
            throw new AssertionError(
                "%x and %x are apart around %x".formatted(cell, neighbor, tile));
          }
        }
      }
      if (bordering.size() != 7) {
        throw new AssertionError("Not every border of %x was checked".formatted(other));
      }
    }
    return true;
  }

  private static Stream<Long> around(long cell) {
    return H3.gridDisk(cell, 1).stream();
  }
}
