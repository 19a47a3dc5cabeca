package io.hexlake.flink;

import java.util.Arrays;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.AggregateFunction;

/**
 * {@code hexlake_totals(actor_id, event_time, cell, values)}: for each of the values in turn, how
 * many of the group's counted events have it, and their sum.
 *
 * <p>Without an actor, every event counts. An actor's values all come from one event: the latest,
 * then that of the larger cell, then that with the larger values in their order, NULL being lowest.
 * Like {@link LatestCell}, it has no {@code merge} on purpose.
 */
public final class MinuteTotals extends AggregateFunction<long[], MinuteTotals.Totals> {
  private static final long serialVersionUID = 1L;

  /** The fields are the layout of this function's state in a savepoint. */
  public static final class Totals {
    public long micros = Long.MIN_VALUE;
    public long cell;
    public long[] countsAndSums = new long[0];
  }

  @Override
  public Totals createAccumulator() {
    return new Totals();
  }

  public void accumulate(
      Totals totals,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData actor,
      @DataTypeHint(value = "TIMESTAMP_LTZ(6)", bridgedTo = TimestampData.class) TimestampData time,
      Long cell,
      @DataTypeHint(value = "ARRAY<BIGINT>", bridgedTo = ArrayData.class) ArrayData values) {
    if (time == null || cell == null || values == null) {
      return;
    }
    long[] own = countsAndSums(values);
    long micros = Instants.epochMicros(time);
    if (actor == null) {
      for (int index = 0; index < Math.min(own.length, totals.countsAndSums.length); index++) {
        own[index] += totals.countsAndSums[index];
      }
    } else if (!comesAfter(micros, cell, own, totals)) {
      return;
    }
    totals.micros = micros;
    totals.cell = cell;
    totals.countsAndSums = own;
  }

  @Override
  public long[] getValue(Totals totals) {
    return totals.countsAndSums;
  }

  private static long[] countsAndSums(ArrayData values) {
    long[] pairs = new long[2 * values.size()];
    for (int index = 0; index < values.size(); index++) {
      if (!values.isNullAt(index)) {
        pairs[2 * index] = 1;
        pairs[2 * index + 1] = values.getLong(index);
      }
    }
    return pairs;
  }

  /** A count comes before its sum, so no value is lower than any value. */
  private static boolean comesAfter(long micros, long cell, long[] own, Totals other) {
    if (micros != other.micros) {
      return micros > other.micros;
    }
    return cell != other.cell ? cell > other.cell : Arrays.compare(own, other.countsAndSums) > 0;
  }
}
