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
 * <p>The layers of a place lie side by side in memory. Each row is an array of its own, and the
 * diagonals' rows are shifted so that a diagonal keeps its index. Both second sums then add two
 * arrays index by index, which is the form that the JIT vectorises, and a row with no count simply
 * shares the arrays of the row above. All arrays are reused from tile to tile.
 */
final class RunningSums implements DiskSums {
  private final FeatureSet features;
  private final TileShape shape;
  private final int layers;
  private final int margin;
  private final int rowLength;
  private final int[] rowByRank;
  private final int[] indexByRank;

  private final boolean[] hasCounts;
  private final long[][] ownColumns;
  private final long[][] ownDiagonals;
  private final long[][] columns;
  private final long[][] diagonals;
  private FlatTile tile;

  /** By row, the stretch of its arrays that holds the chosen cells, and where its sums go. */
  private final int[] firstChosen;

  private final int[] afterChosen;
  private final int[] placeOfRow;
  private long[] chosenSums = new long[0];

  /** A measure adds twice to each cell. */
  private long locatedCell;

  private Offset place;

  RunningSums(FeatureSet features, TileShape shape) {
    this.features = features;
    this.shape = shape;
    layers = features.layerCount();
    margin = shape.radius() + features.reach() + 1;
    int rows = 2 * margin;
    rowLength = rows * layers;
    hasCounts = new boolean[rows];
    firstChosen = new int[rows];
    afterChosen = new int[rows];
    placeOfRow = new int[rows];
    ownColumns = new long[rows][rowLength];
    ownDiagonals = new long[rows][2 * rowLength];
    columns = ownColumns.clone();
    diagonals = ownDiagonals.clone();
    rowByRank = new int[shape.cellCount()];
    indexByRank = new int[shape.cellCount()];
    Arrays.setAll(rowByRank, rank -> shape.offset(shape.slot(rank)).i() + margin);
    Arrays.setAll(indexByRank, rank -> indexOf(shape.offset(shape.slot(rank))));
  }

  boolean fits(FlatTile other) {
    return other.shape() == shape;
  }

  RunningSums reset(FlatTile next) {
    tile = next;
    locatedCell = 0;
    place = null;
    Arrays.fill(hasCounts, false);
    return this;
  }

  @Override
  public void add(long cell, int quantity, int firstWindow, long amount) {
    if (cell != locatedCell) {
      locatedCell = cell;
      place = tile.locate(cell);
    }
    if (place == null) {
      return;
    }
    int row = place.i() + margin;
    long[] counts = ownColumns[row];
    if (!hasCounts[row]) {
      hasCounts[row] = true;
      Arrays.fill(counts, 0);
    }
    int index = indexOf(place) + features.layer(quantity, 0);
    for (int window = firstWindow; window < features.windowCount(); window++) {
      counts[index + window] += amount;
    }
  }

  /** The first row and column hold no count, so they stay zero in both arrays. */
  @Override
  public void finish() {
    for (int row = 1; row < columns.length; row++) {
      columns[row] = hasCounts[row] ? ownColumns[row] : columns[row - 1];
      diagonals[row] = hasCounts[row] ? ownDiagonals[row] : diagonals[row - 1];
      if (hasCounts[row]) {
        long[] sums = columns[row];
        for (int index = layers; index < sums.length; index++) {
          sums[index] += sums[index - layers];
        }
        System.arraycopy(sums, 0, diagonals[row], shift(row), rowLength);
        addTo(diagonals[row], diagonals[row - 1], shift(row), shift(row) + rowLength);
        addTo(sums, columns[row - 1], 0, rowLength);
      }
    }
  }

  private static void addTo(long[] sums, long[] above, int from, int to) {
    for (int index = from; index < to; index++) {
      sums[index] += above[index];
    }
  }

  @Override
  public void read(int rank, int ringIndex, long[] sumByLayer) {
    readStretch(rowByRank[rank], indexByRank[rank], layers, ringIndex, sumByLayer, 0);
  }

  @Override
  public void choose(int[] ranks, int count, int[] places) {
    Arrays.fill(firstChosen, rowLength);
    Arrays.fill(afterChosen, 0);
    for (int n = 0; n < count; n++) {
      int row = rowByRank[ranks[n]];
      firstChosen[row] = Math.min(firstChosen[row], indexByRank[ranks[n]]);
      afterChosen[row] = Math.max(afterChosen[row], indexByRank[ranks[n]] + layers);
    }
    int length = 0;
    for (int row = 0; row < placeOfRow.length; row++) {
      placeOfRow[row] = length;
      length += Math.max(0, afterChosen[row] - firstChosen[row]);
    }
    if (chosenSums.length < length) {
      chosenSums = new long[length];
    }
    for (int n = 0; n < count; n++) {
      int row = rowByRank[ranks[n]];
      places[n] = placeOfRow[row] + indexByRank[ranks[n]] - firstChosen[row];
    }
  }

  @Override
  public long[] readChosen(int ringIndex) {
    for (int row = 0; row < placeOfRow.length; row++) {
      int length = afterChosen[row] - firstChosen[row];
      if (length > 0) {
        readStretch(row, firstChosen[row], length, ringIndex, chosenSums, placeOfRow[row]);
      }
    }
    return chosenSums;
  }

  /**
   * Neighbours in a row are read in one go. That takes two loops, because one would need more
   * registers than the processor has.
   */
  private void readStretch(int row, int first, int length, int ringIndex, long[] sums, int place) {
    int ring = features.ring(ringIndex);
    int right = first + ring * layers;
    int left = first - (ring + 1) * layers;
    long[] above = diagonals[row - ring - 1];
    long[] here = diagonals[row];
    long[] below = diagonals[row + ring];
    int rightDiagonal = right + shift(row);
    int leftDiagonal = left + shift(row);
    for (int n = 0; n < length; n++) {
      long upperRight = here[rightDiagonal + n] - above[rightDiagonal + n];
      long lowerLeft = below[leftDiagonal + n] - here[leftDiagonal + n];
      sums[place + n] = upperRight - lowerLeft;
    }
    above = columns[row - ring - 1];
    here = columns[row];
    below = columns[row + ring];
    for (int n = 0; n < length; n++) {
      long upperLeft = here[left + n] - above[left + n];
      long lowerRight = below[right + n] - here[right + n];
      sums[place + n] += lowerRight - upperLeft;
    }
  }

  @Override
  public int ringSize(int rank, int ringIndex) {
    int ring = features.ring(ringIndex);
    return 3 * ring * (ring + 1) + 1;
  }

  /** Where a row begins in its array of diagonals. */
  private int shift(int row) {
    return rowLength - row * layers;
  }

  private int indexOf(Offset offset) {
    return (offset.j() + margin) * layers;
  }
}
