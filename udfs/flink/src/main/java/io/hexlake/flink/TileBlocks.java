package io.hexlake.flink;

import io.hexlake.core.tile.BlockPacker;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.TileKernel;
import java.util.Arrays;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.types.Row;

/**
 * {@code hexlake_blocks(tile, minute, columns, measures, unknown, area, packs)}: the rows of {@code
 * hexlake_columns} as the blocks of {@link BlockPacker}. The window ends at that minute since 1970,
 * and the packs are the counts and then each measure's totals.
 */
@FunctionHint(output = @DataTypeHint("ROW<cell BIGINT, members BIGINT, packed BYTES>"))
public final class TileBlocks extends TableFunction<Row> {
  private static final long serialVersionUID = 1L;

  private final ServiceAreas areas = new ServiceAreas();
  private transient FeatureSet features;
  private transient TileKernel kernel;
  private transient BlockPacker packer;

  public void eval(
      Long tile,
      Integer minute,
      String columns,
      String measures,
      String unknown,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData area,
      @DataTypeHint("ARRAY<BYTES>") byte[][] packs) {
    if (tile == null || minute == null || unknown == null || area == null || packs == null) {
      return;
    }
    if (kernel == null) {
      features = FeatureSet.ofColumns(columns, measures);
      kernel = new TileKernel(features);
      packer =
          new BlockPacker(
              features.size(),
              block -> collect(Row.of(block.firstCell(), block.members(), block.packed())));
    }
    int[] unknownPositions = unknown.isEmpty() ? new int[0] : features.positionsOf(unknown);
    TileKernel.RowConsumer rows =
        (cell, values) -> {
          for (int position : unknownPositions) {
            values[position] = Float.NaN;
          }
          packer.add(cell, values);
        };
    byte[][] totals = Arrays.copyOfRange(packs, 1, packs.length);
    kernel.compute(tile, minute, packs[0], areas.at(area), rows, totals);
    packer.flush();
  }
}
