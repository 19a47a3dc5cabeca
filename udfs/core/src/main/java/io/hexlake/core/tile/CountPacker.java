package io.hexlake.core.tile;

import static io.hexlake.core.Arguments.checkRange;

import io.hexlake.core.h3.CellBits;
import java.io.ByteArrayOutputStream;
import java.util.SortedMap;
import java.util.TreeMap;

/** Adds up counts by minute and cell, and writes them as {@link PackedCounts}. */
public final class CountPacker {
  private final SortedMap<Long, SortedMap<Long, Long>> countsByMinute = new TreeMap<>();

  /** A count of zero, or one in an invalid cell, is left out. */
  public void add(long minute, long cell, long count) {
    if (checkRange("count", count, 0, Integer.MAX_VALUE) > 0 && CellBits.isValid(cell)) {
      countsByMinute
          .computeIfAbsent(minute, absent -> new TreeMap<>())
          .merge(cell, count, Long::sum);
    }
  }

  /** The same counts give the same bytes, in whatever order they were added. */
  public byte[] pack() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    countsByMinute.forEach((minute, counts) -> PackedCounts.writeBlock(out, minute, counts));
    return out.toByteArray();
  }
}
