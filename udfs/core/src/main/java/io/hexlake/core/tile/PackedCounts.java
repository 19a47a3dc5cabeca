package io.hexlake.core.tile;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Cells;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.SortedMap;

/**
 * Sparse counts as bytes, about three to a count. Two packs joined end to end are a pack.
 *
 * <p>This format is held in checkpoints and savepoints, so it must stay readable. A pack is a row
 * of blocks, one per minute, in unsigned LEB128 numbers:
 *
 * <pre>
 * block = resolution, minutes since 1970, number of entries, entry...
 * entry = the cell without its unused digits, less the one before it; the count
 * </pre>
 */
public final class PackedCounts {
  public interface Visitor {
    void visit(long minute, long cell, int count);
  }

  private PackedCounts() {}

  /** Appends a block. There must be at least one cell, and all must be valid. */
  static void writeBlock(ByteArrayOutputStream out, long minute, SortedMap<Long, Long> counts) {
    int resolution = CellBits.resolution(counts.firstKey());
    checkSameResolution(resolution, CellBits.resolution(counts.lastKey()));
    write(out, resolution);
    write(out, minute);
    write(out, counts.size());
    long previous = 0;
    for (var entry : counts.entrySet()) {
      long digits = entry.getKey() >>> CellBits.unusedBits(resolution);
      write(out, digits - previous);
      write(out, entry.getValue());
      previous = digits;
    }
  }

  /** The resolution of a pack that is not empty. */
  static int resolution(byte[] packed) {
    if (packed[0] < 0 || packed[0] > Cells.MAX_RESOLUTION) {
      throw new IllegalArgumentException("Invalid packed counts: not made by hexlake_pack");
    }
    return packed[0];
  }

  /** Visits every entry and returns the sum of the counts. */
  public static long forEach(byte[] packed, Visitor visitor) {
    ByteBuffer in = ByteBuffer.wrap(packed);
    long total = 0;
    while (in.hasRemaining()) {
      int resolution = (int) read(in);
      checkSameResolution(resolution(packed), resolution);
      int unusedBits = CellBits.unusedBits(resolution);
      long minute = read(in);
      long digits = 0;
      for (long entries = read(in); entries > 0; entries--) {
        digits += read(in);
        long count = read(in);
        total += count;
        visitor.visit(minute, ((digits + 1) << unusedBits) - 1, (int) count);
      }
    }
    return total;
  }

  private static void checkSameResolution(int first, int second) {
    if (first != second) {
      throw new IllegalArgumentException(
          "Cells must share one resolution, but have %d and %d".formatted(first, second));
    }
  }

  private static void write(ByteArrayOutputStream out, long value) {
    long rest = value;
    while ((rest >>> 7) != 0) {
      out.write((int) (rest & 0x7f) | 0x80);
      rest >>>= 7;
    }
    out.write((int) rest);
  }

  private static long read(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; in.hasRemaining(); shift += 7) {
      byte next = in.get();
      value |= (long) (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new IllegalArgumentException("Invalid packed counts: they end within a number");
  }
}
