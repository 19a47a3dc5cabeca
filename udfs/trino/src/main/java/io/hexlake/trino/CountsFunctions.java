package io.hexlake.trino;

import static io.trino.spi.type.BigintType.BIGINT;

import io.airlift.slice.Slice;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import io.hexlake.core.tile.MinutePacks;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.function.Description;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlNullable;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.StandardTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Binds {@link MinutePacks}. An area is well-known text, or empty for the whole globe. */
public final class CountsFunctions {
  private static final String ENTRIES = "array(array(bigint))";
  private static final RowType TILE_PACKS = RowType.anonymous(List.of(BIGINT, Packs.TYPE));

  private CountsFunctions() {}

  @ScalarFunction("hexlake_pack")
  @Description("Packs a minute's entries: cell, count, and each measure's count and sum")
  @SqlType(Packs.ONE)
  public static Block pack(
      @SqlType(StandardTypes.BIGINT) long minute, @SqlType(ENTRIES) Block entries) {
    List<long[]> read =
        IntStream.range(0, entries.getPositionCount())
            .mapToObj(position -> zeroForNull(Values.LONGS.getObject(entries, position)))
            .toList();
    int measures = read.isEmpty() ? 0 : Math.max(0, read.getFirst().length / 2 - 1);
    return Packs.write(Values.checked(() -> MinutePacks.pack(minute, measures, read)));
  }

  @ScalarFunction("hexlake_unpack")
  @Description("The entries of a minute's packs, one for each cell")
  @SqlType(ENTRIES)
  public static Block unpack(@SqlType(Packs.ONE) Block packs) {
    return Values.nested(
        Values.checked(() -> MinutePacks.unpack(Packs.read(packs))).stream()
            .map(entry -> Arrays.stream(entry).boxed().toList())
            .toList());
  }

  @ScalarFunction("hexlake_tile_packs")
  @Description("Each tile of the area that a minute's counts reach, with those counts")
  @SqlType("array(row(bigint, array(varbinary)))")
  public static Block tilePacks(
      @SqlType(Packs.ONE) Block packs,
      @SqlType(StandardTypes.INTEGER) long ring,
      @SqlType(StandardTypes.VARCHAR) Slice area) {
    Map<Long, byte[][]> byTile =
        Values.checked(
            () -> MinutePacks.byTile(Packs.read(packs), (int) ring, ServiceAreas.of(area)));
    RowBlockBuilder rows = TILE_PACKS.createBlockBuilder(null, byTile.size());
    byTile.forEach(
        (tile, near) ->
            rows.buildEntry(
                fields -> {
                  BIGINT.writeLong(fields.get(0), tile);
                  Packs.TYPE.writeObject(fields.get(1), Packs.write(near));
                }));
    return rows.build();
  }

  @ScalarFunction("hexlake_tile")
  @Description("The tile of a cell: its parent four levels up")
  @SqlNullable
  @SqlType(StandardTypes.BIGINT)
  public static Long tile(@SqlType(StandardTypes.BIGINT) long cell) {
    return CellBits.isValid(cell) ? Tiles.of(cell) : null;
  }

  @ScalarFunction("hexlake_in_area")
  @Description("Whether the cell's centre lies in the area")
  @SqlNullable
  @SqlType(StandardTypes.BOOLEAN)
  public static Boolean inArea(
      @SqlType(StandardTypes.BIGINT) long cell, @SqlType(StandardTypes.VARCHAR) Slice area) {
    return CellBits.isValid(cell) ? ServiceAreas.of(area).contains(cell) : null;
  }

  /** The sum of no value is NULL in SQL. */
  private static long[] zeroForNull(Block numbers) {
    return IntStream.range(0, numbers.getPositionCount())
        .mapToLong(position -> numbers.isNull(position) ? 0 : BIGINT.getLong(numbers, position))
        .toArray();
  }
}
