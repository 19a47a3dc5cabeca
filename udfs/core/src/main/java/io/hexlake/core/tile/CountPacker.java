package io.hexlake.core.tile;

import static io.hexlake.core.Arguments.checkRange;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.tile.PackedCounts.Total;
import java.io.ByteArrayOutputStream;
import java.util.SortedMap;
import java.util.TreeMap;

/** Adds up counts by minute and cell, and writes them as {@link PackedCounts}. */
public final class CountPacker {
  private final SortedMap<Long, SortedMap<Long, Total>> totalsByMinute = new TreeMap<>();
  private boolean hasUnits;

  /** A count of zero, or one in an invalid cell, is left out. */
  public void add(long minute, long cell, long count) {
    add(minute, cell, new Total(count, 0));
  }

  /** Adds that many values of a measure, and their sum. */
  public void add(long minute, long cell, long count, long units) {
    hasUnits = true;
    add(minute, cell, new Total(count, units));
  }

  private void add(long minute, long cell, Total total) {
    if (checkRange("count", total.count(), 0, Integer.MAX_VALUE) > 0 && CellBits.isValid(cell)) {
      totalsByMinute
          .computeIfAbsent(minute, absent -> new TreeMap<>())
          .merge(cell, total, Total::plus);
    }
  }

  /** The same counts give the same bytes, in whatever order they were added. */
  public byte[] pack() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    totalsByMinute.forEach(
        (minute, totals) -> PackedCounts.writeBlock(out, minute, totals, hasUnits));
    return out.toByteArray();
  }
}
