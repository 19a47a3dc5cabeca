package io.hexlake.core.area;

import io.hexlake.core.h3.Tiles;

/** The cells that may have events and rows. Implementations are thread-safe. */
public interface ServiceArea {
  ServiceArea EVERYWHERE = center -> TileMask.FULL;

  /** Returns the area's part of the tile that has the given middle cell. */
  TileMask within(long tileCenter);

  /** The cell must be valid. */
  default boolean contains(long cell) {
    return within(Tiles.center(cell)).contains(cell);
  }

  /** The part of a service area that lies in one tile. */
  interface TileMask {
    TileMask FULL =
        new TileMask() {
          @Override
          public boolean contains(long cell) {
            return true;
          }

          @Override
          public boolean isEmpty() {
            return false;
          }
        };

    /** The cell must belong to the tile. */
    boolean contains(long cell);

    boolean isEmpty();
  }
}
