package io.hexlake.flink.features;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.Tiles;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.TileKernel;
import io.hexlake.parquet.ColumnEncoder;
import io.hexlake.parquet.IcebergFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The kernel's values as columns, until they are written as one or a few row groups. */
final class RowBlock {
  private final FeatureSet features;
  private final List<String> names;
  private final TileKernel kernel;
  private final ServiceArea area;
  private final RowOrder order;
  private final int mostRows;
  private final List<TileWindow> windows = new ArrayList<>();
  private final float[][] columns;
  private final boolean[] mayHaveNulls;
  private long[] cells = new long[0];
  private int[] windowByRow = new int[0];
  private float[] reordered = new float[0];
  private int rows;

  RowBlock(FeatureSet features, ServiceArea area, RowOrder order) {
    this.features = features;
    this.area = area;
    this.order = order;
    names = features.names();
    kernel = new TileKernel(features);
    mostRows = Math.max(TileKernel.MOST_ROWS, order.mostRowsHeld(features.size()));
    columns = new float[features.size()][0];
    mayHaveNulls = new boolean[features.size()];
    clear();
  }

  boolean isFull() {
    return rows + TileKernel.MOST_ROWS > mostRows;
  }

  /** Windows must come in their {@link TileWindow#ORDER}. Returns the number of its rows. */
  int add(TileWindow window) {
    makeRoom();
    int first = rows;
    List<byte[]> packs = window.packs();
    byte[][] totals = packs.subList(1, packs.size()).toArray(byte[][]::new);
    long minute = Math.floorDiv(window.endMillis(), 60_000);
    rows += kernel.take(window.tile(), minute, packs.get(0), area, totals);
    kernel.fill(columns, first);
    for (int row = first; row < rows; row++) {
      cells[row] = kernel.cell(row - first);
    }
    if (!window.unknownColumns().isEmpty()) {
      for (int position : features.positionsOf(window.unknownColumns())) {
        Arrays.fill(columns[position], first, rows, Float.NaN);
        mayHaveNulls[position] = true;
      }
    }
    if (rows > first) {
      Arrays.fill(windowByRow, first, rows, windows.size());
      windows.add(window);
    }
    return rows - first;
  }

  /** Leaves the block empty. */
  void moveTo(IcebergFile file, ColumnEncoder encoder) throws IOException {
    int[] sequence = new int[rows];
    Arrays.setAll(sequence, row -> row);
    if (order == RowOrder.BY_CELL) {
      sortByCell(sequence);
    }
    long groups = ((long) rows + order.mostRowsOfAGroup - 1) / order.mostRowsOfAGroup;
    for (long group = 0; group < groups; group++) {
      int start = (int) (rows * group / groups);
      int end = (int) (rows * (group + 1) / groups);
      writeGroup(file, encoder, Arrays.copyOfRange(sequence, start, end));
    }
    clear();
  }

  private void writeGroup(IcebergFile file, ColumnEncoder encoder, int[] chosen)
      throws IOException {
    int[] places = new int[chosen.length];
    long[] chosenCells = new long[chosen.length];
    for (int row = 0; row < chosen.length; row++) {
      places[row] = windowByRow[chosen[row]];
      chosenCells[row] = cells[chosen[row]];
    }
    file.writeRowGroup(
        chosen.length,
        (name, chunk) -> {
          switch (name) {
            case "window_end" -> encoder.writeKeys(chunk, keys(TileWindow::endMicros), places);
            case "side" -> encoder.writeKeys(chunk, keys(TileWindow::side), places);
            case "product" -> encoder.writeKeys(chunk, keys(TileWindow::product), places);
            case "cell" -> encoder.writeLongs(chunk, chosenCells);
            default -> {
              int position = names.indexOf(name);
              encoder.writeFloats(chunk, pick(columns[position], chosen), mayHaveNulls[position]);
            }
          }
        });
  }

  private float[] pick(float[] column, int[] chosen) {
    if (order == RowOrder.AS_COMPUTED) {
      return column;
    }
    if (reordered.length < chosen.length) {
      reordered = new float[chosen.length];
    }
    for (int row = 0; row < chosen.length; row++) {
      reordered[row] = column[chosen[row]];
    }
    return reordered;
  }

  /** Counts the rows of each cell, one tile at a time. A cell's rows keep their order. */
  private void sortByCell(int[] sequence) {
    int[] nextBySlot = new int[Tiles.SLOTS + 1];
    int end = 0;
    while (end < rows) {
      int start = end;
      Arrays.fill(nextBySlot, 0);
      nextBySlot[0] = start;
      for (long tile = Tiles.of(cells[start]); end < rows && Tiles.of(cells[end]) == tile; end++) {
        nextBySlot[Tiles.slot(cells[end]) + 1]++;
      }
      for (int slot = 1; slot < nextBySlot.length; slot++) {
        nextBySlot[slot] += nextBySlot[slot - 1];
      }
      for (int row = start; row < end; row++) {
        sequence[nextBySlot[Tiles.slot(cells[row])]++] = row;
      }
    }
  }

  /** The columns grow as needed, so a quiet stream holds little memory. */
  private void makeRoom() {
    if (rows + TileKernel.MOST_ROWS > cells.length) {
      int length = Math.min(mostRows, 2 * cells.length + TileKernel.MOST_ROWS);
      cells = Arrays.copyOf(cells, length);
      windowByRow = Arrays.copyOf(windowByRow, length);
      Arrays.setAll(columns, position -> Arrays.copyOf(columns[position], length));
    }
  }

  private List<?> keys(Function<TileWindow, ?> key) {
    return windows.stream().map(key).toList();
  }

  private void clear() {
    rows = 0;
    windows.clear();
    for (int position = 0; position < mayHaveNulls.length; position++) {
      mayHaveNulls[position] = features.isMean(position);
    }
  }
}
