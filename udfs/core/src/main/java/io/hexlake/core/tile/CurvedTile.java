package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.LongStream;

/**
 * A tile with no true grid: near a pentagon, or at a coarse resolution. It keeps the graph of its
 * cells and of all cells within reach, and finds disks by walking that graph.
 */
final class CurvedTile implements TileGeometry {
  interface Visitor {
    void visit(int rank, int distance);
  }

  /** What one walk from a cell of the tile tells. */
  private static final class Disk {
    final int[] sizeByRadius;
    final long[] tiles;

    Disk(int[] sizeByRadius, long[] tiles) {
      this.sizeByRadius = sizeByRadius;
      this.tiles = tiles;
    }
  }

  private static final int SIDES = 6;
  private static final int NONE = -1;

  private final int reach;

  /** All cells of the graph, ascending. The tile's own cells are a run within them. */
  private final long[] cells;

  private final int firstOwn;
  private final int ownCount;
  private final int[] neighbors;
  private final AtomicReferenceArray<Disk> disks;

  CurvedTile(long center, int reach) {
    this.reach = reach;
    List<Long> own = H3.cellToChildren(Tiles.of(center), CellBits.resolution(center));
    Map<Long, List<Long>> adjacent = surround(own, reach);
    cells = adjacent.keySet().stream().mapToLong(cell -> cell).sorted().toArray();
    firstOwn = Arrays.binarySearch(cells, center);
    ownCount = own.size();
    disks = new AtomicReferenceArray<>(ownCount);
    neighbors = new int[cells.length * SIDES];
    Arrays.fill(neighbors, NONE);
    for (int node = 0; node < cells.length; node++) {
      int edge = node * SIDES;
      for (long neighbor : adjacent.get(cells[node])) {
        int other = Arrays.binarySearch(cells, neighbor);
        if (other >= 0 && other != node) {
          neighbors[edge++] = other;
        }
      }
    }
  }

  /** Visits each of the tile's own cells that is within reach of the given cell. */
  void forEachOwnCellNear(long cell, Visitor visitor) {
    int start = Arrays.binarySearch(cells, cell);
    if (start >= 0) {
      walk(
          start,
          (node, distance) -> {
            if (node >= firstOwn && node < firstOwn + ownCount) {
              visitor.visit(node - firstOwn, distance);
            }
          });
    }
  }

  int diskSize(int rank, int radius) {
    return disk(rank).sizeByRadius[radius];
  }

  @Override
  public long[] tilesNear(long cell) {
    return disk(Arrays.binarySearch(cells, cell) - firstOwn).tiles;
  }

  @Override
  public int cellCount() {
    return ownCount;
  }

  @Override
  public long cell(int rank) {
    return cells[firstOwn + rank];
  }

  @Override
  public int weightInBytes() {
    int tilesPerDisk = CellBits.resolution(cells[0]) < Tiles.DEPTH ? 122 : 20;
    return cells.length * (Long.BYTES + SIDES * Integer.BYTES)
        + ownCount * (64 + reach * Integer.BYTES + tilesPerDisk * Long.BYTES);
  }

  private Disk disk(int rank) {
    Disk disk = disks.get(rank);
    if (disk == null) {
      int[] sizes = new int[reach + 1];
      LongStream.Builder tiles = LongStream.builder();
      walk(
          firstOwn + rank,
          (node, distance) -> {
            sizes[distance]++;
            tiles.add(Tiles.of(cells[node]));
          });
      for (int radius = 1; radius <= reach; radius++) {
        sizes[radius] += sizes[radius - 1];
      }
      disk = new Disk(sizes, tiles.build().distinct().toArray());
      disks.set(rank, disk);
    }
    return disk;
  }

  /** Breadth first, so that each node is met at its true distance. */
  private void walk(int start, Visitor visitor) {
    boolean[] seen = new boolean[cells.length];
    int[] queue = new int[Math.min(cells.length, 3 * reach * (reach + 1) + 1)];
    int head = 0;
    int tail = 0;
    queue[tail++] = start;
    seen[start] = true;
    for (int distance = 0; distance <= reach; distance++) {
      for (int end = tail; head < end; head++) {
        visitor.visit(queue[head], distance);
        for (int side = 0; side < SIDES && distance < reach; side++) {
          int next = neighbors[queue[head] * SIDES + side];
          if (next != NONE && !seen[next]) {
            seen[next] = true;
            queue[tail++] = next;
          }
        }
      }
    }
  }

  private static Map<Long, List<Long>> surround(List<Long> own, int reach) {
    Map<Long, List<Long>> adjacent = new HashMap<>();
    List<Long> frontier = own;
    for (int distance = 0; distance <= reach; distance++) {
      List<Long> next = new ArrayList<>();
      for (long cell : frontier) {
        if (!adjacent.containsKey(cell)) {
          List<Long> disk = H3.gridDisk(cell, 1);
          adjacent.put(cell, disk);
          next.addAll(disk);
        }
      }
      frontier = next;
    }
    return adjacent;
  }
}
