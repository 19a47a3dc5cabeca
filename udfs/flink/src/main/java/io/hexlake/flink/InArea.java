package io.hexlake.flink;

import io.hexlake.core.h3.CellBits;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_in_area(cell, area)}: whether the cell's centre lies in the service area. */
public final class InArea extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  private final ServiceAreas areas = new ServiceAreas();

  public Boolean eval(
      Long cell, @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData area) {
    if (cell == null || area == null || !CellBits.isValid(cell)) {
      return null;
    }
    return areas.at(area).contains(cell);
  }
}
