package io.hexlake.flink;

import static io.hexlake.core.h3.NativeH3.H3;

import io.hexlake.core.h3.Tiles;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_in_area(cell, area)}: whether the cell's centre lies in the service area. */
public final class InArea extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public Boolean eval(Long cell, String area) {
    if (cell == null || area == null || !H3.isValidCell(cell)) {
      return null;
    }
    return ServiceAreas.at(area).within(Tiles.center(cell)).contains(cell);
  }
}
