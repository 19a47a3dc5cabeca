package io.hexlake.core.tile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.NativeH3;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BlockPackerTest {
  @Test
  void everyCellIsFoundInItsBlockAtEachResolutionAndInAnyOrder() {
    Random chance = new Random(1);
    for (int resolution = 0; resolution <= 15; resolution++) {
      long middle = NativeH3.H3.latLngToCell(64.7, 10.536, resolution); // in a pentagon
      List<Long> cells = new ArrayList<>(NativeH3.H3.gridDisk(middle, 6));
      Collections.sort(cells);
      assertEquals(expected(cells), unpacked(packed(cells)));
      Collections.shuffle(cells, chance);
      assertEquals(expected(cells), unpacked(packed(cells)));
    }
  }

  @Test
  void theCellsOfOneGrandparentMakeOneBlock() {
    long parent = NativeH3.H3.latLngToCell(48.85, 2.35, 6);
    List<Long> cells = NativeH3.H3.cellToChildren(parent, 9).stream().sorted().toList();
    assertEquals(
        Collections.nCopies(7, 49),
        packed(cells).stream().map(block -> Long.bitCount(block.members())).toList());
  }

  private static List<BlockPacker.Block> packed(List<Long> cells) {
    List<BlockPacker.Block> blocks = new ArrayList<>();
    BlockPacker packer = new BlockPacker(2, blocks::add);
    float otherNaN = Float.intBitsToFloat(0xffc00001);
    cells.forEach(cell -> packer.add(cell, new float[] {cell % 100_003, otherNaN}));
    packer.flush();
    return blocks;
  }

  private static Map<Long, Long> expected(List<Long> cells) {
    Map<Long, Long> bits = new HashMap<>();
    for (long cell : cells) {
      bits.put(cell, ((long) Float.floatToIntBits((float) (cell % 100_003)) << 32) | 0x7fc00000);
    }
    return bits;
  }

  private static Map<Long, Long> unpacked(List<BlockPacker.Block> blocks) {
    Map<Long, Long> bits = new HashMap<>();
    for (BlockPacker.Block block : blocks) {
      int unused = 45 - 3 * CellBits.resolution(block.firstCell());
      ByteBuffer bytes = ByteBuffer.wrap(block.packed());
      for (long place = 0; place < 64; place++) {
        if (((block.members() >>> place) & 1) == 1) {
          bits.put((block.firstCell() & ~(63L << unused)) | (place << unused), bytes.getLong());
        }
      }
      assertEquals(0, bytes.remaining());
    }
    return bits;
  }
}
