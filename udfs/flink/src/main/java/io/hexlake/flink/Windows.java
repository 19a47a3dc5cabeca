package io.hexlake.flink;

import static io.hexlake.core.Arguments.checkRange;

import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.PackWindows;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.annotation.FunctionHint;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.types.Row;

/**
 * {@code hexlake_windows(last_end, count, minutes, packed, totals...)}: so many windows of that
 * length, which end a minute apart, each with its part of the packs. One without a count is left
 * out.
 */
@FunctionHint(
    output = @DataTypeHint("ROW<window_end TIMESTAMP_LTZ(3), counts BYTES, totals ARRAY<BYTES>>"))
public final class Windows extends TableFunction<Row> {
  private static final long serialVersionUID = 1L;

  public void eval(
      @DataTypeHint(value = "TIMESTAMP_LTZ(3)", bridgedTo = TimestampData.class)
          TimestampData lastEnd,
      Integer count,
      Integer minutes,
      byte[]... packs) {
    if (lastEnd == null
        || count == null
        || minutes == null
        || packs.length == 0
        || Arrays.stream(packs).anyMatch(Objects::isNull)) {
      return;
    }
    checkRange("number of windows", count, 1, FeatureSet.MAX_WINDOW_MINUTES);
    checkRange("window", minutes, 1, FeatureSet.MAX_WINDOW_MINUTES);
    PackWindows ofCounts = new PackWindows(packs[0]);
    List<PackWindows> ofTotals = Arrays.stream(packs).skip(1).map(PackWindows::new).toList();
    long last = Instants.epochMinute(lastEnd);
    for (long end = last - count + 1; end <= last; end++) {
      byte[] counts = ofCounts.window(end, minutes);
      if (counts.length > 0) {
        byte[][] totals = new byte[ofTotals.size()][];
        for (int measure = 0; measure < totals.length; measure++) {
          totals[measure] = ofTotals.get(measure).window(end, minutes);
        }
        collect(Row.of(Instant.ofEpochSecond(60 * end), counts, totals));
      }
    }
  }
}
