package io.hexlake.flink;

import java.nio.ByteBuffer;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_feature_bytes(values)}: each as IEEE 754, high byte first, and NULL as NaN. */
public final class FeatureBytes extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public byte[] eval(
      @DataTypeHint(value = "ARRAY<FLOAT>", bridgedTo = ArrayData.class) ArrayData values) {
    return values == null ? null : of(values);
  }

  static byte[] of(ArrayData values) {
    ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * values.size());
    for (int i = 0; i < values.size(); i++) {
      bytes.putFloat(values.isNullAt(i) ? Float.NaN : values.getFloat(i));
    }
    return bytes.array();
  }
}
