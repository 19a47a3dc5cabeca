package io.hexlake.core.tile;

import java.util.HashMap;
import java.util.Map;

/** Disk sums on a curved tile: each occupied cell is spread over its disk, once for all minutes. */
final class TraversalSums implements DiskSums {
  private final FeatureSet features;
  private final CurvedTile tile;
  private final int layers;
  private final Map<Long, int[]> countsByCell = new HashMap<>();
  private final int[] sums;

  TraversalSums(FeatureSet features, CurvedTile tile) {
    this.features = features;
    this.tile = tile;
    layers = features.windowCount();
    sums = new int[tile.cellCount() * features.size()];
  }

  @Override
  public void add(long cell, int firstWindow, int count) {
    int[] counts = countsByCell.computeIfAbsent(cell, absent -> new int[layers]);
    for (int window = firstWindow; window < layers; window++) {
      counts[window] += count;
    }
  }

  @Override
  public void finish() {
    countsByCell.forEach(this::spread);
    for (int rank = 0; rank < tile.cellCount(); rank++) {
      for (int index = indexOf(rank, 1); index < indexOf(rank + 1, 0); index++) {
        sums[index] += sums[index - layers];
      }
    }
  }

  @Override
  public void read(int rank, int ringIndex, int[] sumByWindow) {
    System.arraycopy(sums, indexOf(rank, ringIndex), sumByWindow, 0, layers);
  }

  @Override
  public int ringSize(int rank, int ringIndex) {
    return tile.diskSize(rank, features.ring(ringIndex));
  }

  /** Adds to the smallest ring that holds the cell; {@link #finish} carries it to larger ones. */
  private void spread(long cell, int[] counts) {
    tile.forEachOwnCellNear(
        cell,
        (rank, distance) -> {
          int index = indexOf(rank, features.firstRing(distance));
          for (int window = 0; window < layers; window++) {
            sums[index + window] += counts[window];
          }
        });
  }

  private int indexOf(int rank, int ringIndex) {
    return rank * features.size() + ringIndex * layers;
  }
}
