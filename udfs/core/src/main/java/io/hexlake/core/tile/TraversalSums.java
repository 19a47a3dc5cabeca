package io.hexlake.core.tile;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Disk sums on a curved tile: each occupied cell is spread over its disk, once for all minutes. */
final class TraversalSums implements DiskSums {
  private final FeatureSet features;
  private final CurvedTile tile;
  private final int layers;
  private final Map<Long, long[]> countsByCell = new HashMap<>();
  private final long[] sums;
  private int[] chosen;

  TraversalSums(FeatureSet features, CurvedTile tile) {
    this.features = features;
    this.tile = tile;
    layers = features.layerCount();
    sums = new long[tile.cellCount() * features.ringCount() * layers];
  }

  @Override
  public void add(long cell, int quantity, int firstWindow, long amount) {
    long[] counts = countsByCell.computeIfAbsent(cell, absent -> new long[layers]);
    for (int window = firstWindow; window < features.windowCount(); window++) {
      counts[features.layer(quantity, window)] += amount;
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
  public void read(int rank, int ringIndex, long[] sumByLayer) {
    System.arraycopy(sums, indexOf(rank, ringIndex), sumByLayer, 0, layers);
  }

  @Override
  public void choose(int[] ranks, int count, int[] places) {
    chosen = Arrays.copyOf(ranks, count);
    for (int n = 0; n < count; n++) {
      places[n] = n * features.layerCount();
    }
  }

  @Override
  public long[] readChosen(int ringIndex) {
    long[] sumByLayer = new long[features.layerCount()];
    long[] all = new long[chosen.length * sumByLayer.length];
    for (int n = 0; n < chosen.length; n++) {
      read(chosen[n], ringIndex, sumByLayer);
      System.arraycopy(sumByLayer, 0, all, n * sumByLayer.length, sumByLayer.length);
    }
    return all;
  }

  @Override
  public int ringSize(int rank, int ringIndex) {
    return tile.diskSize(rank, features.ring(ringIndex));
  }

  /** Adds to the smallest ring that holds the cell; {@link #finish} carries it to larger ones. */
  private void spread(long cell, long[] counts) {
    tile.forEachOwnCellNear(
        cell,
        (rank, distance) -> {
          int index = indexOf(rank, features.firstRing(distance));
          for (int layer = 0; layer < layers; layer++) {
            sums[index + layer] += counts[layer];
          }
        });
  }

  private int indexOf(int rank, int ringIndex) {
    return (rank * features.ringCount() + ringIndex) * layers;
  }
}
