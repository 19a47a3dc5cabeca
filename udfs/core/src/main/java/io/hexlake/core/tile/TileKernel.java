package io.hexlake.core.tile;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;

/**
 * Turns the packed counts around a tile into the features of its cells. Sums are whole numbers and
 * the division comes last, so the result does not depend on the order of the counts.
 *
 * <p>Not thread-safe: an instance reuses its buffers.
 */
public final class TileKernel {
  public interface RowConsumer {
    /** The values are in the order of {@link FeatureSet#names}, and valid only during the call. */
    void accept(long cell, float[] values);
  }

  private final FeatureSet features;
  private final int[] sumByWindow;
  private final float[] values;
  private RunningSums runningSums;

  public TileKernel(FeatureSet features) {
    this.features = features;
    sumByWindow = new int[features.windowCount()];
    values = new float[features.size()];
  }

  /**
   * Reports, in ascending order, each cell of the tile and area whose largest ring and window hold
   * a count. Counts that are too far away, too old, or not before the window's end are ignored.
   *
   * @param windowEnd in minutes since 1970
   */
  public void compute(
      long tile, long windowEnd, byte[] packed, ServiceArea area, RowConsumer rows) {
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
    DiskSums sums = sum(geometry, windowEnd, packed);
    ServiceArea.TileMask mask = area.within(center);
    for (int rank = 0; rank < geometry.cellCount(); rank++) {
      long cell = geometry.cell(rank);
      if (mask.contains(cell) && isOccupied(sums, rank)) {
        divide(sums, rank);
        rows.accept(cell, values);
      }
    }
  }

  private DiskSums sum(TileGeometry geometry, long windowEnd, byte[] packed) {
    DiskSums sums = emptySums(geometry);
    long total =
        PackedCounts.forEach(
            packed,
            (minute, cell, count) -> {
              int firstWindow = features.firstWindow(windowEnd - minute);
              if (firstWindow < features.windowCount()) {
                sums.add(cell, firstWindow, count);
              }
            });
    if (total > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "The counts around one tile add up to %d in one window: must be at most %d"
              .formatted(total, Integer.MAX_VALUE));
    }
    sums.finish();
    return sums;
  }

  private DiskSums emptySums(TileGeometry geometry) {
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
    sums.read(rank, features.ringCount() - 1, sumByWindow);
    return sumByWindow[sumByWindow.length - 1] != 0;
  }

  private void divide(DiskSums sums, int rank) {
    int feature = 0;
    for (int ring = 0; ring < features.ringCount(); ring++) {
      sums.read(rank, ring, sumByWindow);
      double ringSize = sums.ringSize(rank, ring);
      for (int window = 0; window < sumByWindow.length; window++) {
        values[feature++] = (float) (sumByWindow[window] / (ringSize * features.window(window)));
      }
    }
  }
}
