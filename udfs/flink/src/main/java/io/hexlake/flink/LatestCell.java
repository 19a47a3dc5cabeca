package io.hexlake.flink;

import java.time.Instant;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.AggregateFunction;

/** {@code hexlake_latest_cell(event_time, cell)}: the latest event's cell; on a tie, the larger. */
public final class LatestCell extends AggregateFunction<Long, LatestCell.Latest> {
  private static final long serialVersionUID = 1L;
  private static final long NEVER = Long.MIN_VALUE;

  /** The fields are the layout of this function's state in a savepoint. */
  public static final class Latest {
    public long micros = NEVER;
    public long cell;

    void offer(long otherMicros, long otherCell) {
      if (otherMicros > micros || (otherMicros == micros && otherCell > cell)) {
        micros = otherMicros;
        cell = otherCell;
      }
    }
  }

  @Override
  public Latest createAccumulator() {
    return new Latest();
  }

  public void accumulate(Latest latest, @DataTypeHint("TIMESTAMP_LTZ(6)") Instant time, Long cell) {
    if (time != null && cell != null) {
      latest.offer(Instants.epochMicros(time), cell);
    }
  }

  public void merge(Latest latest, Iterable<Latest> others) {
    for (Latest other : others) {
      latest.offer(other.micros, other.cell);
    }
  }

  @Override
  public Long getValue(Latest latest) {
    return latest.micros == NEVER ? null : latest.cell;
  }
}
