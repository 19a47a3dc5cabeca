package io.hexlake.core.h3;

/** A tile is a cell's parent four levels up, or its base cell where there are fewer levels. */
public final class Tiles {
  public static final int DEPTH = 4;

  /** Every {@link #slot} is below this. */
  public static final int SLOTS = 1 << (3 * DEPTH);

  private Tiles() {}

  public static long of(long cell) {
    return CellBits.parent(cell, resolutionFor(cell));
  }

  /** A small number that tells a cell from the others of its tile. */
  public static int slot(long cell) {
    return CellBits.digitsBelow(cell, resolutionFor(cell));
  }

  /** The middle cell of the given cell's tile, which names both the tile and the resolution. */
  public static long center(long cell) {
    return CellBits.centerChild(of(cell), CellBits.resolution(cell));
  }

  private static int resolutionFor(long cell) {
    return Math.max(0, CellBits.resolution(cell) - DEPTH);
  }
}
