package io.hexlake.flink;

import io.hexlake.core.tile.TileRouter;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.TableFunction;

/** {@code hexlake_tiles(cell, ring, area)}: a row for each tile that the cell's ring touches. */
public final class TilesNear extends TableFunction<Long> {
  private static final long serialVersionUID = 1L;

  private final ServiceAreas areas = new ServiceAreas();

  public void eval(
      Long cell,
      Integer ring,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData area) {
    if (cell != null && ring != null && area != null) {
      TileRouter.route(cell, ring, areas.at(area), this::collect);
    }
  }
}
