package io.hexlake.trino;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Between Trino's values and Java's. Null stays null. */
final class Values {
  static final String CELLS = "array(bigint)";

  static final ArrayType LONGS = new ArrayType(BIGINT);

  private Values() {}

  /** Makes a bad parameter the user's error, which TRY can catch, and not an internal one. */
  static <T> T checked(Supplier<T> call) {
    try {
      return call.get();
    } catch (IllegalArgumentException e) {
      throw new TrinoException(INVALID_FUNCTION_ARGUMENT, e.getMessage(), e);
    }
  }

  /** An array that holds a NULL gives null. */
  static <T> T withLongs(Block array, Function<List<Long>, T> call) {
    List<Long> members = new ArrayList<>(array.getPositionCount());
    for (int position = 0; position < array.getPositionCount(); position++) {
      if (array.isNull(position)) {
        return null;
      }
      members.add(BIGINT.getLong(array, position));
    }
    return checked(() -> call.apply(members));
  }

  static Long integer(Integer value) {
    return value == null ? null : value.longValue();
  }

  static Slice text(String value) {
    return value == null ? null : Slices.utf8Slice(value);
  }

  static Block longs(List<Long> members) {
    return array(BIGINT, members, BIGINT::writeLong);
  }

  static Block integers(List<Integer> members) {
    return array(INTEGER, members, INTEGER::writeInt);
  }

  static Block doubles(List<Double> members) {
    return array(DOUBLE, members, DOUBLE::writeDouble);
  }

  static Block nested(List<List<Long>> members) {
    return array(LONGS, members, (builder, member) -> LONGS.writeObject(builder, longs(member)));
  }

  static <T> Block array(Type type, List<T> members, BiConsumer<BlockBuilder, T> write) {
    if (members == null) {
      return null;
    }
    BlockBuilder builder = type.createBlockBuilder(null, members.size());
    members.forEach(member -> write.accept(builder, member));
    return builder.build();
  }
}
