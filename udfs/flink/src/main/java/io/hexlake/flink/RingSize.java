package io.hexlake.flink;

import io.hexlake.core.h3.Cells;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_ring_size(cell, ring)}: the number of cells within that many steps. */
public final class RingSize extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public Integer eval(Long cell, Integer ring) {
    return cell == null || ring == null ? null : Cells.diskSize(cell, ring);
  }
}
