package io.hexlake.core.tile;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Turns the packed counts around a tile into the features of its cells. Sums are whole numbers and
 * the division comes last, so the result does not depend on the order of the counts.
 *
 * <p>Not thread-safe: an instance reuses its buffers.
 */
public final class TileKernel {
  public interface RowConsumer {
    /**
     * The values are in the order of {@link FeatureSet#names}, and valid only during the call. The
     * mean of no value is NaN.
     */
    void accept(long cell, float[] values);
  }

  /** The most rows that one window of one tile has. */
  public static final int MOST_ROWS = 2401;

  private final FeatureSet features;
  private final Formula[][] formulasByRing;
  private final long[] sumByLayer;
  private final float[] values;
  private RunningSums runningSums;

  /** Of the cells that have rows in the window that was taken last. */
  private final int[] ranks = new int[MOST_ROWS];

  private final int[] places = new int[MOST_ROWS];
  private final double[] ringSizes = new double[MOST_ROWS];
  private int rowCount;
  private TileGeometry geometry;
  private DiskSums sums;
  private float[][] ownColumns;

  public TileKernel(FeatureSet features) {
    this.features = features;
    formulasByRing = new Formula[features.ringCount()][];
    Arrays.setAll(formulasByRing, ring -> formulasOf(features, features.ring(ring)));
    sumByLayer = new long[features.layerCount()];
    values = new float[features.size()];
  }

  /** Takes a window, and reports its rows one by one. */
  public void compute(
      long tile,
      long windowEnd,
      byte[] packed,
      ServiceArea area,
      RowConsumer rows,
      byte[]... totals) {
    take(tile, windowEnd, packed, area, totals);
    if (ownColumns == null) {
      ownColumns = new float[features.size()][MOST_ROWS];
    }
    fill(ownColumns, 0);
    for (int row = 0; row < rowCount; row++) {
      for (int position = 0; position < values.length; position++) {
        values[position] = ownColumns[position][row];
      }
      rows.accept(cell(row), values);
    }
  }

  /**
   * Sums a window's counts, and returns its number of rows: one for each cell of the tile and area
   * whose largest ring and window hold a count. Counts that are too far away, too old, or not
   * before the window's end are ignored.
   *
   * @param windowEnd in minutes since 1970
   * @param totals for each measure, the pack of its totals
   */
  public int take(long tile, long windowEnd, byte[] packed, ServiceArea area, byte[]... totals) {
    rowCount = 0;
    if (packed.length == 0) {
      return 0;
    }
    int resolution = PackedCounts.resolution(packed);
    long center = CellBits.centerChild(tile, resolution);
    if (Tiles.of(center) != tile) {
      throw new IllegalArgumentException(
          "Invalid tile %d for counts at resolution %d".formatted(tile, resolution));
    }
    geometry = TileGeometries.get(center, features.reach());
    sums = emptySums(geometry);
    add(windowEnd, packed, FeatureSet.COUNTS);
    for (int measure = 0; measure < features.measureCount(); measure++) {
      add(windowEnd, totals[measure], FeatureSet.valuesOf(measure));
    }
    sums.finish();
    findRows(area.within(center));
    return rowCount;
  }

  /** Of the window that was taken last. Cells ascend with the rows. */
  public long cell(int row) {
    return geometry.cell(ranks[row]);
  }

  /**
   * Writes that window's values into one column for each feature, from the row {@code first} on.
   */
  public void fill(float[][] columns, int first) {
    if (rowCount == 0) {
      return;
    }
    sums.choose(ranks, rowCount, places);
    for (int ring = 0; ring < features.ringCount(); ring++) {
      long[] ofRing = sums.readChosen(ring);
      for (int row = 0; row < rowCount; row++) {
        ringSizes[row] = sums.ringSize(ranks[row], ring);
      }
      for (Formula formula : formulasByRing[ring]) {
        formula.applyAll(ofRing, places, ringSizes, rowCount, columns[formula.position()], first);
      }
    }
  }

  /** The values of one cell, quiet or not, from finished sums. Valid until the next call. */
  float[] valuesAt(DiskSums finished, int rank) {
    for (int ring = 0; ring < features.ringCount(); ring++) {
      finished.read(rank, ring, sumByLayer);
      double ringSize = finished.ringSize(rank, ring);
      for (Formula formula : formulasByRing[ring]) {
        values[formula.position()] = formula.apply(sumByLayer, 0, ringSize);
      }
    }
    return values;
  }

  private void findRows(ServiceArea.TileMask mask) {
    int served = 0;
    for (int rank = 0; rank < geometry.cellCount(); rank++) {
      if (mask.contains(geometry.cell(rank))) {
        ranks[served++] = rank;
      }
    }
    sums.choose(ranks, served, places);
    long[] largest = sums.readChosen(features.ringCount() - 1);
    int longest = features.layer(FeatureSet.COUNTS, features.windowCount() - 1);
    for (int n = 0; n < served; n++) {
      if (largest[places[n] + longest] != 0) {
        ranks[rowCount++] = ranks[n];
      }
    }
  }

  private static Formula[] formulasOf(FeatureSet features, int ring) {
    return IntStream.range(0, features.size())
        .filter(position -> features.columns().get(position).ring() == ring)
        .mapToObj(position -> Formula.of(features, position))
        .toArray(Formula[]::new);
  }

  private void add(long windowEnd, byte[] packed, int quantity) {
    PackedCounts.forEach(
        packed,
        (minute, cell, count, units) -> {
          int firstWindow = features.firstWindow(windowEnd - minute);
          if (firstWindow == features.windowCount()) {
            return;
          }
          if (quantity == FeatureSet.COUNTS) {
            sums.add(cell, quantity, firstWindow, count);
          } else {
            sums.add(cell, quantity, firstWindow, units);
            sums.add(cell, quantity + 1, firstWindow, count);
          }
        });
  }

  DiskSums emptySums(TileGeometry tile) {
    if (tile instanceof FlatTile flat) {
      if (runningSums == null || !runningSums.fits(flat)) {
        runningSums = new RunningSums(features, flat.shape());
      }
      return runningSums.reset(flat);
    }
    return new TraversalSums(features, (CurvedTile) tile);
  }
}
