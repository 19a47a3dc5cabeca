package io.hexlake.flink;

import io.hexlake.core.Fingerprints;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_fingerprint(event_time, cell, product, actor_id)}. The actor may be NULL. */
public final class Fingerprint extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public Integer eval(
      @DataTypeHint(value = "TIMESTAMP_LTZ(6)", bridgedTo = TimestampData.class) TimestampData time,
      Long cell,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData product,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData actor) {
    if (time == null || cell == null || product == null) {
      return null;
    }
    return Fingerprints.of(
        Instants.epochMicros(time),
        cell,
        product.toBytes(),
        actor == null ? null : actor.toBytes());
  }
}
