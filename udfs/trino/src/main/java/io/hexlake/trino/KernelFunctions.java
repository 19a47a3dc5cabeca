package io.hexlake.trino;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.RealType.REAL;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.airlift.slice.Slice;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.LabelKernel;
import io.hexlake.core.tile.LabelKernel.Label;
import io.hexlake.core.tile.TileKernel;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.function.Description;
import io.trino.spi.function.ScalarFunction;
import io.trino.spi.function.SqlType;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.StandardTypes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Binds the kernels. Columns and measures are as {@link FeatureSet#ofColumns} takes them. {@code
 * unknown} lists the columns that are to be NULL. A window's end is in minutes since 1970.
 */
public final class KernelFunctions {
  private record Declaration(String columns, String measures) {}

  /** A kernel's buffers take longer to make than to use, so each thread keeps its last ones. */
  private record Kernels(FeatureSet features, TileKernel tiles, LabelKernel labels) {}

  private static final ArrayType VALUES = new ArrayType(REAL);
  private static final RowType CELL_VALUES = RowType.anonymous(List.of(BIGINT, VALUES));
  private static final LoadingCache<Declaration, FeatureSet> FEATURE_SETS =
      Caffeine.newBuilder()
          .maximumSize(64)
          .build(declared -> FeatureSet.ofColumns(declared.columns, declared.measures));

  /** Trino has hundreds of threads, of which a few compute at a time. */
  private static final Cache<Long, Kernels> KERNELS_BY_THREAD =
      Caffeine.newBuilder().maximumSize(2L * Runtime.getRuntime().availableProcessors()).build();

  private KernelFunctions() {}

  @ScalarFunction("hexlake_tile_features")
  @Description("The cell and values of each row that a tile has at a window's end")
  @SqlType("array(row(bigint, array(real)))")
  public static Block tileFeatures(
      @SqlType(StandardTypes.VARCHAR) Slice columns,
      @SqlType(StandardTypes.VARCHAR) Slice measures,
      @SqlType(StandardTypes.VARCHAR) Slice unknown,
      @SqlType(Packs.MANY) Block minutes,
      @SqlType(StandardTypes.BIGINT) long tile,
      @SqlType(StandardTypes.BIGINT) long windowEnd,
      @SqlType(StandardTypes.VARCHAR) Slice area) {
    return Values.checked(
        () -> {
          Kernels kernels = kernels(columns, measures);
          byte[][] packs = joined(minutes, kernels.features.measureCount());
          int[] nulls = kernels.features.positionsOf(unknown.toStringUtf8());
          RowBlockBuilder rows = CELL_VALUES.createBlockBuilder(null, 0);
          kernels.tiles.compute(
              tile,
              windowEnd,
              packs[0],
              ServiceAreas.of(area),
              (cell, values) ->
                  rows.buildEntry(
                      fields -> {
                        BIGINT.writeLong(fields.get(0), cell);
                        write(fields.get(1), values, nulls);
                      }),
              Arrays.copyOfRange(packs, 1, packs.length));
          return rows.build();
        });
  }

  @ScalarFunction("hexlake_label_features")
  @Description("The values of each cell of one tile, at the window's end that goes with it")
  @SqlType("array(array(real))")
  public static Block labelFeatures(
      @SqlType(StandardTypes.VARCHAR) Slice columns,
      @SqlType(StandardTypes.VARCHAR) Slice measures,
      @SqlType(StandardTypes.VARCHAR) Slice unknown,
      @SqlType(Packs.MANY) Block minutes,
      @SqlType(Values.CELLS) Block cells,
      @SqlType("array(bigint)") Block windowEnds) {
    return Values.checked(
        () -> {
          Kernels kernels = kernels(columns, measures);
          List<byte[][]> packs = Packs.readMany(minutes, kernels.features.measureCount());
          float[][] rows = kernels.labels.compute(labels(cells, windowEnds), packs);
          int[] nulls = kernels.features.positionsOf(unknown.toStringUtf8());
          return Values.array(VALUES, Arrays.asList(rows), (out, row) -> write(out, row, nulls));
        });
  }

  private static Kernels kernels(Slice columns, Slice measures) {
    FeatureSet features =
        FEATURE_SETS.get(new Declaration(columns.toStringUtf8(), measures.toStringUtf8()));
    long thread = Thread.currentThread().threadId();
    Kernels kernels = KERNELS_BY_THREAD.getIfPresent(thread);
    if (kernels == null || !kernels.features.equals(features)) {
      kernels = new Kernels(features, new TileKernel(features), new LabelKernel(features));
      KERNELS_BY_THREAD.put(thread, kernels);
    }
    return kernels;
  }

  private static List<Label> labels(Block cells, Block windowEnds) {
    int count = cells.getPositionCount();
    if (windowEnds.getPositionCount() != count
        || IntStream.range(0, count).anyMatch(n -> cells.isNull(n) || windowEnds.isNull(n))) {
      throw new IllegalArgumentException("Invalid labels: each needs a cell and a window's end");
    }
    return IntStream.range(0, count)
        .mapToObj(n -> new Label(BIGINT.getLong(windowEnds, n), BIGINT.getLong(cells, n)))
        .toList();
  }

  /** The packs of all minutes, end to end. */
  private static byte[][] joined(Block minutes, int measures) {
    List<byte[][]> read = Packs.readMany(minutes, measures);
    byte[][] joined = new byte[1 + measures][];
    for (int pack = 0; pack < joined.length; pack++) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      for (byte[][] minute : read) {
        out.writeBytes(minute[pack]);
      }
      joined[pack] = out.toByteArray();
    }
    return joined;
  }

  /** NaN is the mean of no value, and becomes NULL. */
  private static void write(BlockBuilder arrays, float[] values, int[] nulls) {
    for (int position : nulls) {
      values[position] = Float.NaN;
    }
    ((ArrayBlockBuilder) arrays)
        .buildEntry(
            members -> {
              for (float value : values) {
                if (Float.isNaN(value)) {
                  members.appendNull();
                } else {
                  REAL.writeFloat(members, value);
                }
              }
            });
  }
}
