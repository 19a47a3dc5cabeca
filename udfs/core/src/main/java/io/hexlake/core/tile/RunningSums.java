package io.hexlake.core.tile;

import java.util.Arrays;

/**
 * Disk sums on a flat tile, in eight look-ups whatever the ring's size.
 *
 * <p>Each row of the IJ grid is first summed from the left. A disk's part of a row is then the
 * running sum at its right end (+) less the one just before its left end (-). Here is ring 2:
 *
 * <pre>
 *          j
 *        - o o +            the (-) of the upper rows share a column,
 *        - o o o +          their (+) share a diagonal
 *     i  - o o x o +
 *          - o o o +        the (-) of the lower rows share a diagonal,
 *            - o o +        their (+) share a column
 * </pre>
 *
 * <p>So the row sums are summed again, down the columns and down the diagonals, and each of the
 * four edges is the difference of two values. Sums may wrap around; their differences stay exact.
 *
 * <p>The windows of a place lie side by side in memory. The arrays are reused from tile to tile.
 */
final class RunningSums implements DiskSums {
  private final FeatureSet features;
  private final TileShape shape;
  private final int layers;
  private final int margin;
  private final int rowLength;
  private final int[] columns;
  private final int[] diagonals;
  private final int[] indexByRank;
  private FlatTile tile;

  RunningSums(FeatureSet features, TileShape shape) {
    this.features = features;
    this.shape = shape;
    layers = features.windowCount();
    margin = shape.radius() + features.reach() + 1;
    rowLength = 2 * margin * layers;
    columns = new int[2 * margin * rowLength];
    diagonals = new int[columns.length];
    indexByRank = new int[shape.cellCount()];
    Arrays.setAll(indexByRank, rank -> indexOf(shape.offset(shape.slot(rank))));
  }

  boolean fits(FlatTile other) {
    return other.shape() == shape;
  }

  RunningSums reset(FlatTile next) {
    tile = next;
    Arrays.fill(columns, 0);
    return this;
  }

  @Override
  public void add(long cell, int firstWindow, int count) {
    Offset place = tile.locate(cell);
    if (place != null) {
      int index = indexOf(place);
      for (int window = firstWindow; window < layers; window++) {
        columns[index + window] += count;
      }
    }
  }

  /** The first row and column hold no count, so they stay zero in both arrays. */
  @Override
  public void finish() {
    for (int row = rowLength; row < columns.length; row += rowLength) {
      int end = row + rowLength;
      for (int index = row + layers; index < end; index++) {
        columns[index] += columns[index - layers];
      }
      for (int index = row + layers; index < end; index++) {
        diagonals[index] = columns[index] + diagonals[index - rowLength - layers];
      }
      for (int index = row + layers; index < end; index++) {
        columns[index] += columns[index - rowLength];
      }
    }
  }

  @Override
  public boolean isOccupied(int rank) {
    return disk(indexByRank[rank] + layers - 1, features.reach()) != 0;
  }

  @Override
  public void read(int rank, int ringIndex, int[] sumByWindow) {
    int index = indexByRank[rank];
    int ring = features.ring(ringIndex);
    for (int window = 0; window < layers; window++) {
      sumByWindow[window] = disk(index + window, ring);
    }
  }

  @Override
  public int ringSize(int rank, int ringIndex) {
    int ring = features.ring(ringIndex);
    return 3 * ring * (ring + 1) + 1;
  }

  private int disk(int index, int ring) {
    int right = index + ring * layers;
    int left = index - (ring + 1) * layers;
    int up = (ring + 1) * rowLength;
    int down = ring * rowLength;
    int upperRight = diagonals[right] - diagonals[index - up - layers];
    int upperLeft = columns[left] - columns[left - up];
    int lowerRight = columns[right + down] - columns[right];
    int lowerLeft = diagonals[index + down - layers] - diagonals[left];
    return upperRight - upperLeft + lowerRight - lowerLeft;
  }

  private int indexOf(Offset place) {
    return (place.i() + margin) * rowLength + (place.j() + margin) * layers;
  }
}
