package io.hexlake.flink;

import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.AggregateFunction;

/**
 * {@code hexlake_latest_cell(event_time, cell)}: the latest event's cell; on a tie, the larger.
 *
 * <p>It has no {@code merge} on purpose. With one, Flink would first combine events before the
 * shuffle, but an actor's events are seconds apart and under load seldom share a buffer.
 */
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

  public void accumulate(
      Latest latest,
      @DataTypeHint(value = "TIMESTAMP_LTZ(6)", bridgedTo = TimestampData.class) TimestampData time,
      Long cell) {
    if (time != null && cell != null) {
      latest.offer(Instants.epochMicros(time), cell);
    }
  }

  @Override
  public Long getValue(Latest latest) {
    return latest.micros == NEVER ? null : latest.cell;
  }
}
