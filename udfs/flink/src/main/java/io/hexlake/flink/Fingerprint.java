package io.hexlake.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hexlake.core.Fingerprints;
import java.time.Instant;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_fingerprint(event_time, cell, product, actor_id)}. The actor may be NULL. */
public final class Fingerprint extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public Integer eval(
      @DataTypeHint("TIMESTAMP_LTZ(6)") Instant time, Long cell, String product, String actor) {
    if (time == null || cell == null || product == null) {
      return null;
    }
    return Fingerprints.of(
        Instants.epochMicros(time),
        cell,
        product.getBytes(UTF_8),
        actor == null ? null : actor.getBytes(UTF_8));
  }
}
