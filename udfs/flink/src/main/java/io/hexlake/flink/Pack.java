package io.hexlake.flink;

import io.hexlake.core.tile.CountPacker;
import java.nio.ByteBuffer;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.AggregateFunction;

/** {@code hexlake_pack(time, cell, count)}: a group's counts by minute and cell, as bytes. */
public final class Pack extends AggregateFunction<byte[], Bytes> {
  private static final long serialVersionUID = 1L;

  @Override
  public Bytes createAccumulator() {
    return new Bytes();
  }

  public void accumulate(
      Bytes entries,
      @DataTypeHint(value = "TIMESTAMP_LTZ(3)", bridgedTo = TimestampData.class) TimestampData time,
      Long cell,
      Long count) {
    if (time != null && cell != null && count != null) {
      ByteBuffer entry = entries.extend(3 * Long.BYTES);
      entry.putLong(Instants.epochMinute(time)).putLong(cell).putLong(count);
    }
  }

  public void merge(Bytes entries, Iterable<Bytes> others) {
    entries.appendAll(others);
  }

  @Override
  public byte[] getValue(Bytes entries) {
    CountPacker packer = new CountPacker();
    ByteBuffer in = ByteBuffer.wrap(entries.buffer, 0, entries.size);
    while (in.hasRemaining()) {
      packer.add(in.getLong(), in.getLong(), in.getLong());
    }
    return packer.pack();
  }
}
