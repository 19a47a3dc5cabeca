package io.hexlake.core.tile;

import io.hexlake.core.h3.CellBits;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Gathers rows into blocks for the online store. The cells of a block differ only in the last six
 * bits that their resolution uses, so it usually has the 49 cells of one grandparent.
 */
public final class BlockPacker {
  /**
   * {@code sql/online/blocks.sql} reads this format.
   *
   * @param members for each cell, the bit that its last six bits name
   * @param packed the cells' values in ascending order of the cells, as IEEE 754 with the high byte
   *     first
   */
  @SuppressWarnings("ArrayRecordComponent") // it is handed on, and never compared
  public record Block(long firstCell, long members, byte[] packed) {}

  private static final int PLACE_BITS = 6;

  private final Consumer<Block> blocks;
  private final ByteBuffer bytes;
  private long firstCell;
  private long lastCell;
  private long members;

  public BlockPacker(int valuesPerCell, Consumer<Block> blocks) {
    this.blocks = blocks;
    bytes = ByteBuffer.allocate(Long.SIZE * Float.BYTES * valuesPerCell);
  }

  /** Cells may come in any order. Those that ascend make the fewest blocks. */
  public void add(long cell, float[] values) {
    int unused = CellBits.unusedBits(CellBits.resolution(cell));
    if (cell <= lastCell || (cell ^ lastCell) >>> (unused + PLACE_BITS) != 0) {
      flush();
    }
    if (members == 0) {
      firstCell = cell;
    }
    lastCell = cell;
    members |= 1L << ((cell >>> unused) % Long.SIZE);
    for (float value : values) {
      bytes.putInt(Float.floatToIntBits(value)); // the same bits for every NaN
    }
  }

  public void flush() {
    if (members != 0) {
      blocks.accept(new Block(firstCell, members, Arrays.copyOf(bytes.array(), bytes.position())));
      members = 0;
      bytes.clear();
    }
  }
}
