package io.hexlake.flink;

import io.hexlake.core.tile.TileRouter;
import org.apache.flink.table.functions.TableFunction;

/** {@code hexlake_tiles(cell, ring, area)}: a row for each tile that the cell's ring touches. */
public final class TilesNear extends TableFunction<Long> {
  private static final long serialVersionUID = 1L;

  public void eval(Long cell, Integer ring, String area) {
    if (cell != null && ring != null && area != null) {
      TileRouter.route(cell, ring, ServiceAreas.at(area), this::collect);
    }
  }
}
