package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexlake.core.area.PolygonArea;
import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.Tiles;
import io.hexlake.core.tile.BruteForce.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TileKernelTest {
  private static final FeatureSet STANDARD =
      new FeatureSet("0,1,2,3,4,5,10,15,20", "1,2,4,8,16,32");
  private static final long CELL = H3.latLngToCell(37.775, -122.418, 9);

  @Test
  void ringsOfTheWorkedExample() {
    List<List<Long>> circles = H3.gridDiskDistances(CELL, 2);
    List<Count> counts =
        List.of(
            new Count(CELL, 1, 1),
            new Count(circles.get(1).get(0), 1, 2),
            new Count(circles.get(1).get(3), 1, 1),
            new Count(circles.get(2).get(1), 1, 3),
            new Count(circles.get(2).get(5), 1, 2),
            new Count(circles.get(2).get(9), 1, 1));
    assertThat(compute(counts, new FeatureSet("0,1,2", "1")).get(CELL))
        .containsExactly(1f, 4f / 7, 10f / 19);
  }

  @Test
  void windowsOfTheWorkedExample() {
    List<Count> counts = List.of(new Count(CELL, 2, 1), new Count(CELL, 1, 3));
    assertThat(compute(counts, new FeatureSet("0", "1,2")).get(CELL)).containsExactly(3f, 2f);
  }

  @ParameterizedTest
  @CsvSource({"39.09437, 122.37822", "40.6976, -74.06278", "90, 0", "0.1, 180"})
  void aLoneEventReaches1261Cells(double lat, double lng) {
    long cell = H3.latLngToCell(lat, lng, 9);
    assertThat(compute(List.of(new Count(cell, 32, 1)), STANDARD).keySet())
        .hasSize(1261)
        .containsAll(H3.gridDisk(cell, 20));
  }

  @Test
  void someCellsNeedFourTiles() {
    List<Long> tiles = new ArrayList<>();
    TileRouter.route(
        H3.latLngToCell(40.6976, -74.06278, 9), 20, ServiceArea.EVERYWHERE, tiles::add);
    assertThat(tiles).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void aPentagonDividesByItsTrueRingSize() {
    long pentagon = H3.getPentagons(9).iterator().next();
    assertThat(
            compute(List.of(new Count(pentagon, 1, 1)), new FeatureSet("1,2", "1")).get(pentagon))
        .containsExactly(1f / 6, 1f / 16);
  }

  @Test
  void countsOutsideTheWindowMakeNoRow() {
    assertThat(compute(List.of(new Count(CELL, 0, 1), new Count(CELL, 33, 1)), STANDARD)).isEmpty();
  }

  @Test
  void anAreaDropsRowsAndChangesNoValue() {
    ServiceArea area =
        new PolygonArea(
            "POLYGON ((-122.42 37.77, -122.40 37.77, -122.40 37.79, -122.42 37.79, -122.42 37.77))");
    List<Count> counts = List.of(new Count(CELL, 3, 5));
    Map<Long, List<Float>> expected = compute(counts, STANDARD);
    expected.keySet().removeIf(cell -> !area.within(Tiles.center(cell)).contains(cell));
    assertThat(expected).hasSizeBetween(20, 60);
    assertThat(BruteForce.byTiles(counts, STANDARD, area)).isEqualTo(expected);
  }

  @Test
  void sumsStayExactBeyond32Bits() {
    FeatureSet features = new FeatureSet("20", "2");
    Count most = new Count(CELL, 1, Integer.MAX_VALUE);
    assertThat(compute(List.of(most, new Count(CELL, 2, 1 << 30)), features).get(CELL))
        .containsExactly((float) ((Integer.MAX_VALUE + 0x1p30) / 2522));
  }

  @Test
  void theGeometryCacheStaysBounded() {
    long built = 0;
    for (long base : H3.getRes0Cells()) {
      built += TileGeometries.get(H3.cellToCenterChild(base, 3), 25).weightInBytes();
      built += TileGeometries.get(H3.cellToCenterChild(base, 2), 60).weightInBytes();
      built += TileGeometries.get(H3.cellToCenterChild(base, 3), 20).weightInBytes();
    }
    assertThat(built).isGreaterThan(TileGeometries.MAX_BYTES);
    assertThat(TileGeometries.cachedBytes()).isLessThanOrEqualTo(TileGeometries.MAX_BYTES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0,61 | 1   | Invalid ring 61: must be from 0 to 60",
        "2,1  | 1   | Invalid rings '2,1': must ascend",
        "0    | 0   | Invalid window 0: must be from 1 to 1440",
        "0    | 1,, | Invalid windows '1,,': must be whole numbers between commas"
      })
  void badRingsAndWindowsAreRefused(String rings, String windows, String message) {
    assertThatThrownBy(() -> new FeatureSet(rings, windows)).hasMessage(message);
  }

  private static Map<Long, List<Float>> compute(List<Count> counts, FeatureSet features) {
    return BruteForce.byTiles(counts, features, ServiceArea.EVERYWHERE);
  }
}
