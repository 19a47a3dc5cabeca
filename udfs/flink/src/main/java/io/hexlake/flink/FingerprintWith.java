package io.hexlake.flink;

import io.hexlake.core.Fingerprints;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_fingerprint_with(fingerprint, value...)}: one that covers the values too. */
public final class FingerprintWith extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public Integer eval(Integer fingerprint, Long... values) {
    return fingerprint == null ? null : Fingerprints.with(fingerprint, values);
  }
}
