package io.hexlake.trino;

import static io.trino.spi.type.VarbinaryType.VARBINARY;

import io.airlift.slice.Slices;
import io.trino.spi.block.Block;
import io.trino.spi.type.ArrayType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A minute's packs in SQL: an array of counts and each measure's totals. NULL is an empty pack. */
final class Packs {
  static final String ONE = "array(varbinary)";
  static final String MANY = "array(array(varbinary))";
  static final ArrayType TYPE = new ArrayType(VARBINARY);

  private Packs() {}

  static byte[][] read(Block packs) {
    return IntStream.range(0, packs.getPositionCount())
        .mapToObj(n -> packs.isNull(n) ? new byte[0] : VARBINARY.getSlice(packs, n).getBytes())
        .toArray(byte[][]::new);
  }

  /** Leaves out the minutes that are NULL. */
  static List<byte[][]> readMany(Block minutes, int measures) {
    List<byte[][]> read =
        IntStream.range(0, minutes.getPositionCount())
            .filter(position -> !minutes.isNull(position))
            .mapToObj(position -> read(TYPE.getObject(minutes, position)))
            .toList();
    if (read.stream().anyMatch(packs -> packs.length != 1 + measures)) {
      throw new IllegalArgumentException(
          "Invalid packs: %d measures need %d packs a minute".formatted(measures, 1 + measures));
    }
    return read;
  }

  static Block write(byte[][] packs) {
    return Values.array(
        VARBINARY,
        Arrays.asList(packs),
        (builder, pack) -> VARBINARY.writeSlice(builder, Slices.wrappedBuffer(pack)));
  }
}
