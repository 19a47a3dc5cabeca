package io.hexlake.flink.features;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.TileKernel;
import io.hexlake.parquet.ColumnEncoder;
import io.hexlake.parquet.IcebergFile;
import io.hexlake.parquet.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The kernel's values as columns, until there are enough for a row group of Parquet. */
final class RowGroup {
  private static final int MOST_ROWS = 130_000;
  private static final int MOST_VALUES = 8_000_000;
  private static final int MOST_ROWS_OF_A_TILE = 2401;

  private final FeatureSet features;
  private final List<String> names;
  private final TileKernel kernel;
  private final ServiceArea area;
  private final int mostRows;
  private final List<Run<TileWindow>> windows = new ArrayList<>();
  private final float[][] columns;
  private final boolean[] mayHaveNulls;
  private long[] cells = new long[0];
  private int rows;

  RowGroup(FeatureSet features, ServiceArea area) {
    this.features = features;
    this.area = area;
    names = features.names();
    kernel = new TileKernel(features);
    mostRows = Math.max(MOST_ROWS_OF_A_TILE, Math.min(MOST_ROWS, MOST_VALUES / features.size()));
    columns = new float[features.size()][0];
    mayHaveNulls = new boolean[features.size()];
    clear();
  }

  int rows() {
    return rows;
  }

  boolean isFull() {
    return rows + MOST_ROWS_OF_A_TILE > mostRows;
  }

  void add(TileWindow window) {
    makeRoom();
    int first = rows;
    List<byte[]> packs = window.packs();
    byte[][] totals = packs.subList(1, packs.size()).toArray(byte[][]::new);
    long minute = Math.floorDiv(window.endMillis(), 60_000);
    kernel.compute(window.tile(), minute, packs.get(0), area, this::addRow, totals);
    if (!window.unknownColumns().isEmpty()) {
      for (int position : features.positionsOf(window.unknownColumns())) {
        Arrays.fill(columns[position], first, rows, Float.NaN);
        mayHaveNulls[position] = true;
      }
    }
    if (rows > first) {
      windows.add(new Run<>(window, rows - first));
    }
  }

  /** Leaves the group empty. */
  void moveTo(IcebergFile file, ColumnEncoder encoder) throws IOException {
    file.writeRowGroup(
        rows,
        (name, chunk) -> {
          switch (name) {
            case "window_end" -> encoder.writeRuns(chunk, runsOf(TileWindow::endMicros));
            case "side" -> encoder.writeRuns(chunk, runsOf(TileWindow::side));
            case "product" -> encoder.writeRuns(chunk, runsOf(TileWindow::product));
            case "cell" -> encoder.writeLongs(chunk, cells);
            default -> {
              int position = names.indexOf(name);
              encoder.writeFloats(chunk, columns[position], mayHaveNulls[position]);
            }
          }
        });
    clear();
  }

  private void addRow(long cell, float[] values) {
    int row = rows++;
    cells[row] = cell;
    for (int position = 0; position < values.length; position++) {
      columns[position][row] = values[position];
    }
  }

  /** The columns grow as needed, so a quiet stream holds little memory. */
  private void makeRoom() {
    if (rows + MOST_ROWS_OF_A_TILE > cells.length) {
      int length = Math.min(mostRows, 2 * cells.length + MOST_ROWS_OF_A_TILE);
      cells = Arrays.copyOf(cells, length);
      Arrays.setAll(columns, position -> Arrays.copyOf(columns[position], length));
    }
  }

  private <T> List<Run<T>> runsOf(Function<TileWindow, T> key) {
    return windows.stream().map(run -> new Run<>(key.apply(run.value()), run.rows())).toList();
  }

  private void clear() {
    rows = 0;
    windows.clear();
    for (int position = 0; position < mayHaveNulls.length; position++) {
      mayHaveNulls[position] = features.isMean(position);
    }
  }
}
