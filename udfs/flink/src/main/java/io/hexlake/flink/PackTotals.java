package io.hexlake.flink;

import io.hexlake.core.tile.CountPacker;
import java.nio.ByteBuffer;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.AggregateFunction;

/**
 * {@code hexlake_pack_totals(time, cell, count, sum)}: how many values of one measure a group has
 * by minute and cell, and their sums, as bytes.
 */
public final class PackTotals extends AggregateFunction<byte[], Bytes> {
  private static final long serialVersionUID = 1L;

  @Override
  public Bytes createAccumulator() {
    return new Bytes();
  }

  public void accumulate(
      Bytes entries,
      @DataTypeHint(value = "TIMESTAMP_LTZ(3)", bridgedTo = TimestampData.class) TimestampData time,
      Long cell,
      Long count,
      Long sum) {
    if (time != null && cell != null && count != null && sum != null && count != 0) {
      ByteBuffer entry = entries.extend(4 * Long.BYTES);
      entry.putLong(Instants.epochMinute(time)).putLong(cell).putLong(count).putLong(sum);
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
      packer.add(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }
    return packer.pack();
  }
}
