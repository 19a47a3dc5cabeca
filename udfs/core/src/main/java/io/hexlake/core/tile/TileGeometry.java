package io.hexlake.core.tile;

/** A tile and the cells within some reach of it. Immutable, as far as callers can tell. */
sealed interface TileGeometry permits FlatTile, CurvedTile {
  /** The tiles that have a cell within reach of the given cell of this tile. Do not modify. */
  long[] tilesNear(long cell);

  int cellCount();

  /** The tile's cell with this rank, in ascending order. */
  long cell(int rank);

  /** The rank of a cell of this tile. */
  default int rank(long cell) {
    int low = 0;
    int high = cellCount() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (cell(middle) < cell) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Roughly how much memory this holds. */
  int weightInBytes();
}
