package io.hexlake.flink.minutes;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.MinutePacks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.Table;

/**
 * The stored counts of each side's longest window, by tile. A minute is kept as it was first read,
 * which is as the stream holds it, even if a backfill recounts it later with its late events.
 */
final class RecentCounts {
  /** How the counts of a window compare with the digest that its rows were made from. */
  enum Fit {
    SAME,
    OTHER,
    /** They differ, but the window's last minute has no counts, which may be on their way. */
    NOT_YET
  }

  interface TileConsumer {
    /** The packs are the counts, and then the totals of each measure. */
    void accept(String product, long tile, byte[][] packs);
  }

  private record Key(String product, long tile) {}

  private static final class Minute {
    final Map<Key, byte[][]> packs = new HashMap<>();
    long digest;
    int digestRows;
    boolean hasOtherBasis;

    boolean isUsable() {
      return !hasOtherBasis && (digestRows == 1 || (digestRows == 0 && packs.isEmpty()));
    }
  }

  private static final List<String> COLUMNS =
      List.of("window_end", "product", "packs", "digest", "basis", "side");
  private static final int TIME_PRECISION = 6;

  private final Table table;
  private final FeatureSet features;
  private final ServiceArea area;
  private final String basis;
  private final List<String> packNames = new ArrayList<>(List.of("*"));
  private final Map<String, NavigableMap<Long, Minute>> minutesBySide = new HashMap<>();

  RecentCounts(Table table, FeatureSet features, ServiceArea area, String basis) {
    this.table = table;
    this.features = features;
    this.area = area;
    this.basis = basis;
    packNames.addAll(features.measures());
  }

  /** Reads what it lacks of the window that ends at this minute since 1970. */
  Fit read(String side, long end, long digest) throws IOException {
    NavigableMap<Long, Minute> known = minutesBySide.computeIfAbsent(side, s -> new TreeMap<>());
    long first = end - features.longestWindow() + 1;
    known.keySet().removeIf(minute -> Math.abs(minute - end) >= features.longestWindow());
    long firstLacking = first;
    while (known.containsKey(firstLacking)) {
      firstLacking++;
    }
    if (firstLacking <= end) {
      Map<Long, Minute> found = new HashMap<>();
      Scans.forEachRow(table, COLUMNS, side, firstLacking, end, row -> add(row, known, found));
      known.putAll(found);
    }
    Collection<Minute> window = known.headMap(end, true).values();
    if (window.stream().allMatch(Minute::isUsable)
        && window.stream().mapToLong(minute -> minute.digest).sum() == digest) {
      // The digest proves that the minutes without counts were quiet.
      for (long minute = firstLacking; minute <= end; minute++) {
        known.computeIfAbsent(minute, quiet -> new Minute());
      }
      return Fit.SAME;
    }
    return known.containsKey(end) ? Fit.OTHER : Fit.NOT_YET;
  }

  /** Of the window that was read last for this side. */
  void forEachTile(String side, long end, TileConsumer tiles) {
    Collection<Minute> window = minutesBySide.get(side).headMap(end, true).values();
    Set<Key> keys = new LinkedHashSet<>();
    window.forEach(minute -> keys.addAll(minute.packs.keySet()));
    for (Key key : keys) {
      List<byte[][]> parts =
          window.stream().map(minute -> minute.packs.get(key)).filter(Objects::nonNull).toList();
      byte[][] packs = new byte[packNames.size()][];
      Arrays.setAll(packs, position -> joined(parts, position));
      tiles.accept(key.product, key.tile, packs);
    }
  }

  private void add(RowData row, Map<Long, Minute> known, Map<Long, Minute> found) {
    long end = Math.floorDiv(row.getTimestamp(0, TIME_PRECISION).getMillisecond(), 60_000);
    if (known.containsKey(end)) {
      return;
    }
    Minute minute = found.computeIfAbsent(end, absent -> new Minute());
    if (row.isNullAt(1)) {
      minute.digest = row.getLong(3);
      minute.digestRows++;
      minute.hasOtherBasis |= row.isNullAt(4) || !row.getString(4).toString().equals(basis);
    } else {
      String product = row.getString(1).toString();
      MinutePacks.byTile(packsIn(row.getMap(2)), features.reach(), area)
          .forEach((tile, packs) -> minute.packs.put(new Key(product, tile), packs));
    }
  }

  private byte[][] packsIn(MapData stored) {
    byte[][] packs = new byte[packNames.size()][0];
    for (int entry = 0; entry < stored.size(); entry++) {
      int position = packNames.indexOf(stored.keyArray().getString(entry).toString());
      if (position >= 0 && !stored.valueArray().isNullAt(entry)) {
        packs[position] = stored.valueArray().getBinary(entry);
      }
    }
    return packs;
  }

  private static byte[] joined(List<byte[][]> parts, int position) {
    var bytes = new ByteArrayOutputStream();
    parts.forEach(packs -> bytes.writeBytes(packs[position]));
    return bytes.toByteArray();
  }
}
