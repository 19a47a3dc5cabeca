package io.hexlake.flink.minutes;

import io.hexlake.core.tile.BlockPacker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.Table;

/** The rows of {@code features}, as blocks. */
final class StoredRows {
  private final Table table;
  private final int featureCount;
  private final List<String> columns;

  StoredRows(Table table, List<String> features) {
    this.table = table;
    featureCount = features.size();
    columns = new ArrayList<>(features);
    columns.addAll(List.of("cell", "product", "side", "window_end"));
  }

  /** Gives each block with its product, and returns whether there was one. */
  boolean forEachBlock(String side, long minute, BiConsumer<String, BlockPacker.Block> blocks)
      throws IOException {
    // Compacted files are sorted by cell, so the products take turns.
    Map<String, BlockPacker> packers = new HashMap<>();
    float[] values = new float[featureCount];
    Scans.forEachRow(
        table,
        columns,
        side,
        minute,
        minute,
        row -> {
          for (int column = 0; column < featureCount; column++) {
            values[column] = row.isNullAt(column) ? Float.NaN : row.getFloat(column);
          }
          packers
              .computeIfAbsent(
                  row.getString(featureCount + 1).toString(),
                  product -> new BlockPacker(featureCount, block -> blocks.accept(product, block)))
              .add(row.getLong(featureCount), values);
        });
    packers.values().forEach(BlockPacker::flush);
    return !packers.isEmpty();
  }
}
