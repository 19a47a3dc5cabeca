package io.hexlake.core.tile;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Cells;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.SortedMap;

/**
 * Sparse counts as bytes, about three to a count. Two packs joined end to end are a pack.
 *
 * <p>This format is held in checkpoints, savepoints and the lake, so it must stay readable. A pack
 * is a row of blocks, one per minute, in unsigned LEB128 numbers:
 *
 * <pre>
 * block = resolution, minutes since 1970, number of entries, entry...
 * entry = the cell without its unused digits, less the one before it; the count
 * </pre>
 *
 * <p>A pack of a measure's totals has 16 added to the resolution. Each count is then that of the
 * values, and is followed by their sum in units, in zigzag form.
 */
public final class PackedCounts {
  public interface Visitor {
    /** The units are 0 in a pack of counts alone. */
    void visit(long minute, long cell, long count, long units);
  }

  interface BlockVisitor {
    /** The block's bytes lie from the start up to the end. */
    void visit(long minute, int start, int end);
  }

  record Total(long count, long units) {
    Total plus(Total other) {
      return new Total(count + other.count, units + other.units);
    }
  }

  private static final int WITH_UNITS = Cells.MAX_RESOLUTION + 1;

  private PackedCounts() {}

  /** Appends a block. There must be at least one cell, and all must be valid. */
  static void writeBlock(
      ByteArrayOutputStream out, long minute, SortedMap<Long, Total> counts, boolean hasUnits) {
    int resolution = CellBits.resolution(counts.firstKey());
    checkSameResolution(resolution, CellBits.resolution(counts.lastKey()));
    write(out, resolution + (hasUnits ? WITH_UNITS : 0));
    write(out, minute);
    write(out, counts.size());
    long previous = 0;
    for (var entry : counts.entrySet()) {
      long digits = entry.getKey() >>> CellBits.unusedBits(resolution);
      write(out, digits - previous);
      write(out, entry.getValue().count);
      if (hasUnits) {
        long units = entry.getValue().units;
        write(out, (units << 1) ^ (units >> 63));
      }
      previous = digits;
    }
  }

  /** The resolution of a pack that is not empty. */
  static int resolution(byte[] packed) {
    if (packed[0] < 0 || packed[0] >= 2 * WITH_UNITS) {
      throw new IllegalArgumentException("Invalid packed counts: not made by hexlake_pack");
    }
    return packed[0] % WITH_UNITS;
  }

  public static void forEach(byte[] packed, Visitor visitor) {
    ByteBuffer in = ByteBuffer.wrap(packed);
    while (in.hasRemaining()) {
      int header = (int) read(in);
      int resolution = header % WITH_UNITS;
      checkSameResolution(resolution(packed), resolution);
      int unusedBits = CellBits.unusedBits(resolution);
      long minute = read(in);
      long digits = 0;
      for (long entries = read(in); entries > 0; entries--) {
        digits += read(in);
        long count = read(in);
        long zigzag = header >= WITH_UNITS ? read(in) : 0;
        visitor.visit(
            minute, ((digits + 1) << unusedBits) - 1, count, (zigzag >>> 1) ^ -(zigzag & 1));
      }
    }
  }

  static void forEachBlock(byte[] packed, BlockVisitor visitor) {
    ByteBuffer in = ByteBuffer.wrap(packed);
    while (in.hasRemaining()) {
      int start = in.position();
      int numbersPerEntry = read(in) >= WITH_UNITS ? 3 : 2;
      long minute = read(in);
      for (long left = numbersPerEntry * read(in); left > 0; left--) {
        read(in);
      }
      visitor.visit(minute, start, in.position());
    }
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
