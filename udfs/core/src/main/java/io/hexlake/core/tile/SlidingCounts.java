package io.hexlake.core.tile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Each cell's totals in windows whose end moves forward. A count is touched once for each window,
 * however many minutes are asked for.
 *
 * <p>A count lies in one band: that of the shortest window which holds it. As it ages, it crosses
 * an edge into the next band, and at last out of the longest window.
 */
final class SlidingCounts {
  @SuppressWarnings("ArrayRecordComponent") // the bands are shared, and entries never compared
  private record Entry(long minute, long[] bands, int firstLayer, long amount) {}

  private final FeatureSet features;
  private final Map<Long, long[]> bandsByCell = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();

  /** For each edge, how many entries have crossed it. The first edge is the window's end. */
  private final int[] crossed;

  /** Each member has a pack of counts, and then a pack of totals for each measure. */
  SlidingCounts(FeatureSet features, List<byte[][]> packs) {
    this.features = features;
    crossed = new int[features.windowCount() + 1];
    for (byte[][] pack : packs) {
      PackedCounts.forEach(
          pack[0], (minute, cell, count, units) -> enter(minute, cell, FeatureSet.COUNTS, count));
      for (int measure = 0; measure < features.measureCount(); measure++) {
        int values = FeatureSet.valuesOf(measure);
        PackedCounts.forEach(
            pack[1 + measure],
            (minute, cell, count, units) -> {
              enter(minute, cell, values, units);
              enter(minute, cell, values + 1, count);
            });
      }
    }
    entries.sort(Comparator.comparingLong(Entry::minute));
  }

  private void enter(long minute, long cell, int quantity, long amount) {
    long[] bands = bandsByCell.computeIfAbsent(cell, absent -> new long[features.layerCount()]);
    entries.add(new Entry(minute, bands, features.layer(quantity, 0), amount));
  }

  /** The end, in minutes since 1970, must not be before that of the last call. */
  void moveTo(long windowEnd) {
    Arrays.setAll(crossed, edge -> cross(edge, windowEnd));
  }

  private int cross(int edge, long windowEnd) {
    long edgeMinute = windowEnd - (edge == 0 ? 0 : features.window(edge - 1));
    int next = crossed[edge];
    for (; next < entries.size() && entries.get(next).minute < edgeMinute; next++) {
      Entry entry = entries.get(next);
      if (edge > 0) {
        entry.bands[entry.firstLayer + edge - 1] -= entry.amount;
      }
      if (edge < features.windowCount()) {
        entry.bands[entry.firstLayer + edge] += entry.amount;
      }
    }
    return next;
  }

  void addTo(DiskSums sums) {
    int windows = features.windowCount();
    bandsByCell.forEach(
        (cell, bands) -> {
          for (int layer = 0; layer < bands.length; layer++) {
            if (bands[layer] != 0) {
              sums.add(cell, layer / windows, layer % windows, bands[layer]);
            }
          }
        });
  }
}
