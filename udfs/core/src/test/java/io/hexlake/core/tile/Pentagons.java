package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Slow and safe geometry for the tests' oracle. */
final class Pentagons {
  private static final Map<Long, List<Long>> NEIGHBORS = new HashMap<>();
  private static final Map<Integer, Map<Long, Integer>> DISTANCE_TO_PENTAGON = new HashMap<>();

  private Pentagons() {}

  static boolean within(long cell, int steps) {
    return DISTANCE_TO_PENTAGON
            .computeIfAbsent(H3.getResolution(cell), Pentagons::aroundPentagons)
            .getOrDefault(cell, Integer.MAX_VALUE)
        <= steps;
  }

  static Map<Long, Integer> distances(long start, int reach) {
    Map<Long, Integer> distances = new HashMap<>(Map.of(start, 0));
    Deque<Long> queue = new ArrayDeque<>(List.of(start));
    while (!queue.isEmpty() && distances.get(queue.peek()) < reach) {
      long cell = queue.remove();
      int next = distances.get(cell) + 1;
      for (long neighbor : NEIGHBORS.computeIfAbsent(cell, absent -> H3.gridDisk(cell, 1))) {
        if (distances.putIfAbsent(neighbor, next) == null) {
          queue.add(neighbor);
        }
      }
    }
    return distances;
  }

  private static Map<Long, Integer> aroundPentagons(int resolution) {
    Map<Long, Integer> nearest = new HashMap<>();
    for (long pentagon : H3.getPentagons(resolution)) {
      distances(pentagon, FeatureSet.MAX_RING)
          .forEach((cell, steps) -> nearest.merge(cell, steps, Math::min));
    }
    return nearest;
  }
}
