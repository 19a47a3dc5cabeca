package io.hexlake.core.tile;

import static io.hexlake.core.h3.NativeH3.H3;

import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A tile far enough from every pentagon that it and its surroundings lie on one true grid. H3 is
 * asked only where the surrounding tiles are and how they are turned; a cell's place then follows
 * from its digits.
 */
final class FlatTile implements TileGeometry {
  /** A path of this many steps from a tile cannot get past the six tiles around it. */
  static final int STEPS_PER_TILE_RING = 20;

  /** The last digit of the cell one step along the I axis from a centre child. */
  private static final int I_AXIS_DIGIT = 4;

  /** Where a tile's middle is, and where its I axis points, on this tile's grid. */
  private record Placement(long tile, Offset middle, Offset axis) {}

  private final long center;
  private final int reach;
  private final TileShape shape;
  private final Placement[] surroundings;

  FlatTile(long center, int reach) {
    this.center = center;
    this.reach = reach;
    this.shape = TileShape.at(CellBits.resolution(center));
    this.surroundings = placeSurroundings();
  }

  /** Elsewhere H3's local IJ coordinates are silently wrong, or throw. */
  static boolean isFlat(long center, int reach) {
    return CellBits.resolution(center) >= Tiles.DEPTH
        && H3.gridDisk(Tiles.of(center), tileRings(reach)).stream().noneMatch(H3::isPentagon);
  }

  static int tileRings(int reach) {
    return Math.max(1, (reach + STEPS_PER_TILE_RING - 1) / STEPS_PER_TILE_RING);
  }

  TileShape shape() {
    return shape;
  }

  /** A cell's place relative to this tile's middle, or null if it is out of reach. */
  Offset locate(long cell) {
    Offset place = place(cell);
    return place != null && shape.isWithin(place, reach) ? place : null;
  }

  /** The same for any cell of the surrounding tiles, or null for a cell of another. */
  Offset place(long cell) {
    long tile = Tiles.of(cell);
    for (Placement placement : surroundings) {
      if (placement.tile == tile) {
        return shape.offset(Tiles.slot(cell)).turnedBy(placement.axis).plus(placement.middle);
      }
    }
    return null;
  }

  @Override
  public long[] tilesNear(long cell) {
    Offset place = shape.offset(Tiles.slot(cell));
    long[] tiles = new long[surroundings.length];
    int count = 0;
    for (Placement placement : surroundings) {
      if (shape.isWithin(place.minus(placement.middle), reach)) {
        tiles[count++] = placement.tile;
      }
    }
    return Arrays.copyOf(tiles, count);
  }

  @Override
  public int cellCount() {
    return shape.cellCount();
  }

  @Override
  public long cell(int rank) {
    return CellBits.withDigits(center, shape.slot(rank));
  }

  @Override
  public int weightInBytes() {
    return 200 + 90 * surroundings.length;
  }

  /** Works outwards from neighbour to neighbour, because local IJ holds only that far. */
  private Placement[] placeSurroundings() {
    List<Placement> placed = new ArrayList<>();
    placed.add(new Placement(Tiles.of(center), Offset.ZERO, Offset.ALONG_I));
    int visited = 0;
    for (int ring = 0; ring < tileRings(reach); ring++) {
      for (int end = placed.size(); visited < end; visited++) {
        Placement known = placed.get(visited);
        for (long neighbor : H3.gridDisk(known.tile, 1)) {
          if (placed.stream().noneMatch(placement -> placement.tile == neighbor)) {
            placed.add(placeBeside(known, neighbor));
          }
        }
      }
    }
    return placed.toArray(Placement[]::new);
  }

  private Placement placeBeside(Placement known, long neighbor) {
    int resolution = CellBits.resolution(center);
    long origin = CellBits.centerChild(known.tile, resolution);
    long middle = CellBits.centerChild(neighbor, resolution);
    Offset turn = known.axis.turnedBackBy(axisOf(origin, origin));
    return new Placement(
        neighbor,
        TileShape.localOffset(origin, origin, middle).turnedBy(turn).plus(known.middle),
        axisOf(origin, middle).turnedBy(turn));
  }

  private static Offset axisOf(long origin, long middle) {
    return TileShape.localOffset(origin, middle, CellBits.withDigits(middle, I_AXIS_DIGIT));
  }
}
