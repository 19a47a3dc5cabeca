package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;

import com.uber.h3core.util.CoordIJ;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import java.util.Arrays;
import java.util.Objects;

/**
 * Where a hexagonal tile's 2,401 cells lie around its middle cell. That depends only on a cell's
 * last four digits and on whether its resolution is even, so two tables serve the whole globe. The
 * outline looks the same when turned by 60 degrees.
 */
final class TileShape {
  /** Any base cell that is no pentagon. */
  private static final long SAMPLE_BASE_CELL = 0x8029fffffffffffL;

  private static final TileShape[] BY_PARITY = {new TileShape(6), new TileShape(7)};

  private final int[] slots;
  private final Offset[] offsetBySlot = new Offset[Tiles.SLOTS];
  private final int radius;
  private final int mapRadius;
  private final byte[] distanceMap;

  private TileShape(int resolution) {
    long center = CellBits.centerChild(SAMPLE_BASE_CELL, resolution);
    long[] cells =
        H3.cellToChildren(Tiles.of(center), resolution).stream().mapToLong(cell -> cell).toArray();
    for (long cell : cells) {
      offsetBySlot[Tiles.slot(cell)] = localOffset(center, center, cell);
    }
    slots = Arrays.stream(cells).mapToInt(Tiles::slot).sorted().toArray();
    Offset[] offsets = Arrays.stream(offsetBySlot).filter(Objects::nonNull).toArray(Offset[]::new);
    radius = Arrays.stream(offsets).mapToInt(Offset::steps).max().orElseThrow();
    mapRadius = radius + FeatureSet.MAX_RING;
    distanceMap = mapDistances(offsets);
  }

  static TileShape at(int resolution) {
    return BY_PARITY[resolution % 2];
  }

  /** The vector between two cells, along the axes of H3's local IJ grid at the origin. */
  static Offset localOffset(long origin, long from, long to) {
    CoordIJ start = H3.cellToLocalIj(origin, from);
    CoordIJ end = H3.cellToLocalIj(origin, to);
    return new Offset(end.i - start.i, end.j - start.j);
  }

  int cellCount() {
    return slots.length;
  }

  /** The slot of the tile's cell with this rank, in ascending order of cells. */
  int slot(int rank) {
    return slots[rank];
  }

  Offset offset(int slot) {
    return offsetBySlot[slot];
  }

  /** No cell of the tile is more steps than this from its middle. */
  int radius() {
    return radius;
  }

  /** Whether a place is within the given number of steps of some cell of the tile. */
  boolean isWithin(Offset place, int reach) {
    return place.steps() <= mapRadius && distanceMap[mapIndex(place)] <= reach;
  }

  private int mapIndex(Offset place) {
    return (place.i() + mapRadius) * (2 * mapRadius + 1) + place.j() + mapRadius;
  }

  private byte[] mapDistances(Offset[] cells) {
    byte[] distances = new byte[(2 * mapRadius + 1) * (2 * mapRadius + 1)];
    Arrays.fill(distances, Byte.MAX_VALUE);
    Offset[] queue = Arrays.copyOf(cells, distances.length);
    int tail = cells.length;
    for (Offset cell : cells) {
      distances[mapIndex(cell)] = 0;
    }
    Offset sixtyDegrees = new Offset(1, 1);
    for (int head = 0; head < tail; head++) {
      int distance = distances[mapIndex(queue[head])];
      Offset step = Offset.ALONG_I;
      for (int turn = 0; turn < 6 && distance < FeatureSet.MAX_RING; turn++) {
        Offset next = queue[head].plus(step);
        if (distances[mapIndex(next)] == Byte.MAX_VALUE) {
          distances[mapIndex(next)] = (byte) (distance + 1);
          queue[tail++] = next;
        }
        step = step.turnedBy(sixtyDegrees);
      }
    }
    return distances;
  }
}
