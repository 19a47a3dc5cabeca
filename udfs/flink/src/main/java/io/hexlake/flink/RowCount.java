package io.hexlake.flink;

import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.TileKernel;
import java.util.List;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * {@code hexlake_row_count(tile, window_end, packed, ring, window, area)}: how many rows {@code
 * hexlake_features} gives for that largest ring and longest window. Far cheaper than counting them.
 */
public final class RowCount extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  private final ServiceAreas areas = new ServiceAreas();

  private transient List<Integer> ringAndWindow;
  private transient TileKernel kernel;

  public Long eval(
      Long tile,
      @DataTypeHint(value = "TIMESTAMP_LTZ(3)", bridgedTo = TimestampData.class)
          TimestampData windowEnd,
      byte[] packed,
      Integer ring,
      Integer window,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData area) {
    if (tile == null
        || windowEnd == null
        || packed == null
        || ring == null
        || window == null
        || area == null) {
      return null;
    }
    if (!List.of(ring, window).equals(ringAndWindow)) {
      kernel = new TileKernel(new FeatureSet(ring.toString(), window.toString()));
      ringAndWindow = List.of(ring, window);
    }
    return (long) kernel.take(tile, Instants.epochMinute(windowEnd), packed, areas.at(area));
  }
}
