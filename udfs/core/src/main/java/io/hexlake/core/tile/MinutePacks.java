package io.hexlake.core.tile;

import io.hexlake.core.area.ServiceArea;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;

/**
 * A minute's packs, as the lake keeps them: one of counts, and then one of totals for each measure.
 *
 * <p>Unpacked, an entry is a cell, its count, and for each measure the number of values and their
 * sum in units.
 */
public final class MinutePacks {
  private MinutePacks() {}

  /** Entries of the same cell are added up. The minute is given by its start. */
  public static byte[][] pack(long minute, int measures, List<long[]> entries) {
    CountPacker[] packers = packers(1 + measures);
    for (long[] entry : entries) {
      if (entry.length != entryLength(measures)) {
        throw new IllegalArgumentException(
            "Invalid entry: must have %d numbers".formatted(entryLength(measures)));
      }
      packers[0].add(minute, entry[0], entry[1]);
      for (int pack = 1; pack <= measures; pack++) {
        packers[pack].add(minute, entry[0], entry[2 * pack], entry[2 * pack + 1]);
      }
    }
    return packed(packers);
  }

  /** One entry for each cell, in ascending order. */
  public static Collection<long[]> unpack(byte[][] packs) {
    Map<Long, long[]> entries = new TreeMap<>();
    for (int number = 0; number < packs.length; number++) {
      int pack = number;
      PackedCounts.forEach(
          packs[pack],
          (minute, cell, count, units) -> {
            long[] entry =
                entries.computeIfAbsent(cell, absent -> new long[entryLength(packs.length - 1)]);
            entry[0] = cell;
            entry[Math.max(1, 2 * pack)] += count;
            entry[2 * pack + 1] += units;
          });
    }
    return entries.values();
  }

  /** Gives each tile the area's counts that lie within the ring of one of its cells. */
  public static Map<Long, byte[][]> byTile(byte[][] packs, int ring, ServiceArea area) {
    Map<Long, CountPacker[]> packersByTile = new TreeMap<>();
    for (int number = 0; number < packs.length; number++) {
      int pack = number;
      PackedCounts.forEach(
          packs[pack],
          (minute, cell, count, units) -> {
            LongConsumer send =
                tile -> {
                  CountPacker packer =
                      packersByTile.computeIfAbsent(tile, absent -> packers(packs.length))[pack];
                  if (pack == 0) {
                    packer.add(minute, cell, count);
                  } else {
                    packer.add(minute, cell, count, units);
                  }
                };
            if (area.contains(cell)) {
              TileRouter.route(cell, ring, area, send);
            }
          });
    }
    Map<Long, byte[][]> packsByTile = new TreeMap<>();
    packersByTile.forEach((tile, packers) -> packsByTile.put(tile, packed(packers)));
    return packsByTile;
  }

  private static int entryLength(int measures) {
    return 2 + 2 * measures;
  }

  private static CountPacker[] packers(int count) {
    CountPacker[] packers = new CountPacker[count];
    Arrays.setAll(packers, pack -> new CountPacker());
    return packers;
  }

  private static byte[][] packed(CountPacker[] packers) {
    return Arrays.stream(packers).map(CountPacker::pack).toArray(byte[][]::new);
  }
}
