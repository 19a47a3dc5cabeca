package io.hexlake.flink;

import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * {@code hexlake_is_name(text)}: whether it has at most 512 characters and no NUL. Flink's own
 * LOCATE is slow at that.
 */
public final class IsName extends ScalarFunction {
  private static final long serialVersionUID = 1L;
  private static final int MOST_CHARACTERS = 512;

  public Boolean eval(
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData text) {
    if (text == null) {
      return null;
    }
    byte[] bytes = text.toBytes();
    for (byte each : bytes) {
      if (each == 0) {
        return false;
      }
    }
    return bytes.length <= MOST_CHARACTERS
        || BinaryStringData.fromBytes(bytes).numChars() <= MOST_CHARACTERS;
  }
}
