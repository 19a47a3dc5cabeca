package io.hexlake.flink;

import io.hexlake.core.h3.Cells;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code h3_latlng_to_cell(lat, lng, resolution)}. */
public final class LatLngToCell extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public Long eval(Double lat, Double lng, Integer resolution) {
    if (lat == null || lng == null || resolution == null) {
      return null;
    }
    return Cells.fromLatLng(lat, lng, resolution);
  }
}
