package io.hexlake.flink;

import java.util.stream.IntStream;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.functions.ScalarFunction;

/** {@code hexlake_float_bytes(values)}: each as IEEE 754, high byte first. NULL if any is NULL. */
public final class FloatBytes extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  public byte[] eval(
      @DataTypeHint(value = "ARRAY<FLOAT>", bridgedTo = ArrayData.class) ArrayData values) {
    if (values == null || IntStream.range(0, values.size()).anyMatch(values::isNullAt)) {
      return null;
    }
    return FeatureBytes.of(values);
  }
}
