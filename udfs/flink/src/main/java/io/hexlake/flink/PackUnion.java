package io.hexlake.flink;

import java.util.Arrays;
import org.apache.flink.table.functions.AggregateFunction;

/** {@code hexlake_pack_union(packed)}: all counts of a group's packs, as one pack. */
public final class PackUnion extends AggregateFunction<byte[], Bytes> {
  private static final long serialVersionUID = 1L;

  @Override
  public Bytes createAccumulator() {
    return new Bytes();
  }

  public void accumulate(Bytes union, byte[] packed) {
    if (packed != null) {
      union.extend(packed.length).put(packed);
    }
  }

  public void merge(Bytes union, Iterable<Bytes> others) {
    union.appendAll(others);
  }

  @Override
  public byte[] getValue(Bytes union) {
    return Arrays.copyOf(union.buffer, union.size);
  }
}
