package io.hexlake.flink;

import io.hexlake.core.h3.Cells;
import java.util.List;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code h3_grid_disk_distances(cell, k)}: one array of cells for each distance from 0 to k. */
public final class GridDiskDistances extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public List<List<Long>> eval(Long cell, Integer radius) {
    return cell == null || radius == null ? null : Cells.diskDistances(cell, radius);
  }
}
