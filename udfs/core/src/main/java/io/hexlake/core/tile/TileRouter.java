package io.hexlake.core.tile;

import static io.hexlake.core.Arguments.checkRange;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import java.util.function.LongConsumer;

/** Finds the tiles that a count must be sent to. */
public final class TileRouter {
  private TileRouter() {}

  /**
   * Reports, once each, the tiles that have a cell within the ring of the given cell, except those
   * wholly outside the area. An invalid cell reaches no tile.
   */
  public static void route(long cell, int ring, ServiceArea area, LongConsumer tiles) {
    checkRange("ring", ring, 0, FeatureSet.MAX_RING);
    if (!CellBits.isValid(cell)) {
      return;
    }
    int resolution = CellBits.resolution(cell);
    for (long tile : TileGeometries.get(Tiles.center(cell), ring).tilesNear(cell)) {
      if (!area.within(CellBits.centerChild(tile, resolution)).isEmpty()) {
        tiles.accept(tile);
      }
    }
  }
}
