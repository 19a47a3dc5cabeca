package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;

import io.hexlake.core.area.ServiceArea;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Features straight from their definition, and by the fast path, in one shape to compare. */
final class BruteForce {
  static final long WINDOW_END = 24_000_000;

  /** A count whose minute began this many minutes before the window's end. */
  record Count(long cell, int age, int count) {}

  private BruteForce() {}

  static Map<Long, List<Float>> byDefinition(List<Count> counts, int[] rings, int[] windows) {
    int reach = rings[rings.length - 1];
    Map<Long, long[]> sums = new TreeMap<>();
    for (Count count : counts) {
      if (count.age < 1 || count.age > windows[windows.length - 1]) {
        continue;
      }
      List<List<Long>> circles = H3.gridDiskDistances(count.cell, reach);
      for (int distance = 0; distance < circles.size(); distance++) {
        for (long cell : circles.get(distance)) {
          long[] row =
              sums.computeIfAbsent(cell, absent -> new long[rings.length * windows.length]);
          for (int index = 0; index < row.length; index++) {
            if (distance <= rings[index / windows.length]
                && count.age <= windows[index % windows.length]) {
              row[index] += count.count;
            }
          }
        }
      }
    }
    Map<Long, List<Float>> rows = new TreeMap<>();
    sums.forEach((cell, row) -> rows.put(cell, divide(row, ringSizes(cell, rings), windows)));
    return rows;
  }

  static Map<Long, List<Float>> byTiles(List<Count> counts, FeatureSet features, ServiceArea area) {
    Map<Long, CountPacker> packers = new HashMap<>();
    for (Count count : counts) {
      TileRouter.route(
          count.cell,
          features.reach(),
          area,
          tile ->
              packers
                  .computeIfAbsent(tile, absent -> new CountPacker())
                  .add(WINDOW_END - count.age, count.cell, count.count));
    }
    TileKernel kernel = new TileKernel(features);
    Map<Long, List<Float>> rows = new TreeMap<>();
    packers.forEach(
        (tile, packer) ->
            kernel.compute(
                tile,
                WINDOW_END,
                packer.pack(),
                area,
                (cell, values) -> {
                  List<Float> row = new ArrayList<>();
                  for (float value : values) {
                    row.add(value);
                  }
                  if (rows.put(cell, row) != null) {
                    throw new AssertionError("Two rows for the cell " + cell);
                  }
                }));
    return rows;
  }

  /** H3's own traversal is very slow near a pentagon, so this one goes neighbour by neighbour. */
  private static int[] ringSizes(long cell, int[] rings) {
    int reach = rings[rings.length - 1];
    int[] sizes = new int[rings.length];
    if (!Pentagons.within(cell, reach)) {
      for (int index = 0; index < rings.length; index++) {
        sizes[index] = 3 * rings[index] * (rings[index] + 1) + 1;
      }
      return sizes;
    }
    for (int distance : Pentagons.distances(cell, reach).values()) {
      for (int index = 0; index < rings.length; index++) {
        sizes[index] += distance <= rings[index] ? 1 : 0;
      }
    }
    return sizes;
  }

  private static List<Float> divide(long[] sums, int[] sizes, int[] windows) {
    List<Float> values = new ArrayList<>();
    for (int index = 0; index < sums.length; index++) {
      double divisor = (double) sizes[index / windows.length] * windows[index % windows.length];
      values.add((float) ((double) sums[index] / divisor));
    }
    return values;
  }
}
