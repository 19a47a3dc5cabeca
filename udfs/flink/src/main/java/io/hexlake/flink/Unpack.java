package io.hexlake.flink;

import io.hexlake.core.tile.MinutePacks;
import java.util.Arrays;
import org.apache.flink.table.functions.TableFunction;

/**
 * {@code hexlake_unpack(packed, totals...)}: an entry of {@link MinutePacks} for each cell. A pack
 * that is NULL is empty.
 */
public final class Unpack extends TableFunction<long[]> {
  private static final long serialVersionUID = 1L;

  public void eval(byte[]... packs) {
    byte[][] given =
        Arrays.stream(packs).map(pack -> pack == null ? new byte[0] : pack).toArray(byte[][]::new);
    MinutePacks.unpack(given).forEach(this::collect);
  }
}
