package io.hexlake.core.tile;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives the features of some cells of one tile, each at a minute of its own. The values are those
 * of {@link TileKernel}, and a quiet cell has zeros.
 *
 * <p>Not thread-safe: an instance reuses its buffers.
 */
public final class LabelKernel {
  /** The window's end is in minutes since 1970. */
  public record Label(long windowEnd, long cell) {}

  private final FeatureSet features;
  private final TileKernel kernel;

  public LabelKernel(FeatureSet features) {
    this.features = features;
    kernel = new TileKernel(features);
  }

  /**
   * Returns each label's values, in the order of the labels.
   *
   * @param packs the counts around the tile. Each member has a pack of counts, and then a pack of
   *     totals for each measure.
   */
  public float[][] compute(List<Label> labels, List<byte[][]> packs) {
    float[][] rows = new float[labels.size()][];
    if (labels.isEmpty()) {
      return rows;
    }
    TileGeometry geometry = TileGeometries.get(sharedCenter(labels), features.reach());
    SlidingCounts counts = new SlidingCounts(features, packs);
    DiskSums sums = null;
    long windowEnd = 0;
    for (int position : byTime(labels)) {
      Label label = labels.get(position);
      if (sums == null || label.windowEnd != windowEnd) {
        windowEnd = label.windowEnd;
        counts.moveTo(windowEnd);
        sums = kernel.emptySums(geometry);
        counts.addTo(sums);
        sums.finish();
      }
      rows[position] = kernel.valuesAt(sums, geometry.rank(label.cell)).clone();
    }
    return rows;
  }

  private static long sharedCenter(List<Label> labels) {
    long first = labels.get(0).cell;
    for (Label label : labels) {
      if (!CellBits.isValid(label.cell) || Tiles.center(label.cell) != Tiles.center(first)) {
        throw new IllegalArgumentException(
            "Invalid cell %d: labels must be H3 cells of one tile".formatted(label.cell));
      }
    }
    return Tiles.center(first);
  }

  private static List<Integer> byTime(List<Label> labels) {
    return IntStream.range(0, labels.size())
        .boxed()
        .sorted(Comparator.comparingLong(position -> labels.get(position).windowEnd))
        .toList();
  }
}
