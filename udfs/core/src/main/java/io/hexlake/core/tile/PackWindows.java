package io.hexlake.core.tile;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A pack of many minutes, from which those of one window after another are cut. */
public final class PackWindows {
  private record Block(int start, int end) {}

  private final byte[] packed;
  private final NavigableMap<Long, List<Block>> blocksByMinute = new TreeMap<>();

  public PackWindows(byte[] packed) {
    this.packed = packed;
    PackedCounts.forEachBlock(
        packed,
        (minute, start, end) ->
            blocksByMinute
                .computeIfAbsent(minute, absent -> new ArrayList<>())
                .add(new Block(start, end)));
  }

  /** The pack of so many minutes before the end, which is in minutes since 1970. */
  public byte[] window(long end, int minutes) {
    ByteArrayOutputStream window = new ByteArrayOutputStream();
    for (List<Block> blocks : blocksByMinute.subMap(end - minutes, end).values()) {
      blocks.forEach(block -> window.write(packed, block.start, block.end - block.start));
    }
    return window.toByteArray();
  }
}
