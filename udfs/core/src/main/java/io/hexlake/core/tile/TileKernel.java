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

  private final FeatureSet features;
  private final Formula[][] formulasByRing;
  private final long[] sumByLayer;
  private final float[] values;
  private RunningSums runningSums;

  public TileKernel(FeatureSet features) {
    this.features = features;
    formulasByRing = new Formula[features.ringCount()][];
    Arrays.setAll(formulasByRing, ring -> formulasOf(features, features.ring(ring)));
    sumByLayer = new long[features.layerCount()];
    values = new float[features.size()];
  }

  /**
   * Reports, in ascending order, each cell of the tile and area whose largest ring and window hold
   * a count. Counts that are too far away, too old, or not before the window's end are ignored.
   *
   * @param windowEnd in minutes since 1970
   * @param totals for each measure, the pack of its totals
   */
  public void compute(
      long tile,
      long windowEnd,
      byte[] packed,
      ServiceArea area,
      RowConsumer rows,
      byte[]... totals) {
    if (packed.length == 0) {
      return;
    }
    int resolution = PackedCounts.resolution(packed);
    long center = CellBits.centerChild(tile, resolution);
    if (Tiles.of(center) != tile) {
      throw new IllegalArgumentException(
          "Invalid tile %d for counts at resolution %d".formatted(tile, resolution));
    }
    TileGeometry geometry = TileGeometries.get(center, features.reach());
    DiskSums sums = emptySums(geometry);
    add(sums, windowEnd, packed, FeatureSet.COUNTS);
    for (int measure = 0; measure < features.measureCount(); measure++) {
      add(sums, windowEnd, totals[measure], FeatureSet.valuesOf(measure));
    }
    sums.finish();
    ServiceArea.TileMask mask = area.within(center);
    for (int rank = 0; rank < geometry.cellCount(); rank++) {
      long cell = geometry.cell(rank);
      if (mask.contains(cell) && isOccupied(sums, rank)) {
        divide(sums, rank);
        rows.accept(cell, values);
      }
    }
  }

  /** The values of one cell, quiet or not, from finished sums. Valid until the next call. */
  float[] valuesAt(DiskSums sums, int rank) {
    sums.read(rank, features.ringCount() - 1, sumByLayer);
    divide(sums, rank);
    return values;
  }

  private static Formula[] formulasOf(FeatureSet features, int ring) {
    return IntStream.range(0, features.size())
        .filter(position -> features.columns().get(position).ring() == ring)
        .mapToObj(position -> Formula.of(features, position))
        .toArray(Formula[]::new);
  }

  private void add(DiskSums sums, long windowEnd, byte[] packed, int quantity) {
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

  DiskSums emptySums(TileGeometry geometry) {
    if (geometry instanceof FlatTile flat) {
      if (runningSums == null || !runningSums.fits(flat)) {
        runningSums = new RunningSums(features, flat.shape());
      }
      return runningSums.reset(flat);
    }
    return new TraversalSums(features, (CurvedTile) geometry);
  }

  /** Whether the largest ring and window hold any count. */
  private boolean isOccupied(DiskSums sums, int rank) {
    sums.read(rank, features.ringCount() - 1, sumByLayer);
    return sumByLayer[features.layer(FeatureSet.COUNTS, features.windowCount() - 1)] != 0;
  }

  /** The largest ring comes first, because the caller has just read it. */
  private void divide(DiskSums sums, int rank) {
    for (int ring = features.ringCount() - 1; ring >= 0; ring--) {
      if (ring < features.ringCount() - 1) {
        sums.read(rank, ring, sumByLayer);
      }
      double ringSize = sums.ringSize(rank, ring);
      for (Formula formula : formulasByRing[ring]) {
        values[formula.position()] = formula.apply(sumByLayer, ringSize);
      }
    }
  }
}
