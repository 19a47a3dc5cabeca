package io.hexlake.flink;

import static org.apache.flink.table.types.inference.InputTypeStrategies.explicit;
import static org.apache.flink.table.types.inference.InputTypeStrategies.varyingSequence;

import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.TileKernel;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.TypeInference;

/**
 * {@code hexlake_columns(tile, window_end, columns, measures, unknown, area, packed, totals...)}: a
 * row for each cell of the tile, with its {@code features}: a field for each of the columns.
 *
 * <p>The columns and measures must be literals, as {@link FeatureSet#ofColumns} takes them. {@code
 * unknown} lists the columns that are to be NULL. Each measure has a pack of totals, in order.
 */
public final class TileColumns extends TableFunction<RowData> {
  private static final long serialVersionUID = 1L;
  private static final int COLUMNS_ARGUMENT = 2;
  private static final int UNKNOWN_ARGUMENT = 4;
  private static final int FIRST_TOTALS_ARGUMENT = 7;

  private final ServiceAreas areas = new ServiceAreas();
  private transient FeatureSet features;
  private transient TileKernel kernel;
  private transient FeatureRows rows;
  private transient String unknownNames;
  private transient int[] unknownPositions;

  public void eval(
      Long tile,
      TimestampData windowEnd,
      String columns,
      String measures,
      String unknown,
      StringData area,
      byte[]... packs) {
    if (tile == null
        || windowEnd == null
        || unknown == null
        || area == null
        || Arrays.stream(packs).anyMatch(Objects::isNull)) {
      return;
    }
    if (kernel == null) {
      features = FeatureSet.ofColumns(columns, measures);
      kernel = new TileKernel(features);
      rows = new FeatureRows(features);
    }
    if (!unknown.equals(unknownNames)) {
      unknownNames = unknown;
      unknownPositions = features.positionsOf(unknown);
    }
    byte[][] totals = Arrays.copyOfRange(packs, 1, packs.length);
    long minute = Instants.epochMinute(windowEnd);
    kernel.compute(tile, minute, packs[0], areas.at(area), this::emit, totals);
  }

  private void emit(long cell, float[] values) {
    for (int position : unknownPositions) {
      values[position] = Float.NaN;
    }
    collect(rows.of(cell, values));
  }

  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    return TypeInference.newBuilder()
        .inputTypeStrategy(
            varyingSequence(
                explicit(DataTypes.BIGINT()),
                explicit(DataTypes.TIMESTAMP_LTZ(3).bridgedTo(TimestampData.class)),
                explicit(DataTypes.STRING()),
                explicit(DataTypes.STRING()),
                explicit(DataTypes.STRING()),
                explicit(DataTypes.STRING().bridgedTo(StringData.class)),
                explicit(DataTypes.BYTES())))
        .outputTypeStrategy(call -> Optional.of(rowType(call)))
        .build();
  }

  private static DataType rowType(CallContext call) {
    FeatureSet features = FeatureRows.declaredBy(call, COLUMNS_ARGUMENT, FeatureSet::ofColumns);
    int totals = call.getArgumentDataTypes().size() - FIRST_TOTALS_ARGUMENT;
    if (totals != features.measureCount()) {
      throw call.newValidationError(
          "Got %d packs of totals for %d measures", totals, features.measureCount());
    }
    // Flink would test each value of each row for NULL, also where there can be none.
    boolean hasNulls =
        totals > 0
            || !call.isArgumentLiteral(UNKNOWN_ARGUMENT)
            || !call.getArgumentValue(UNKNOWN_ARGUMENT, String.class).equals(Optional.of(""));
    return FeatureRows.type(features, hasNulls ? DataTypes.FLOAT() : DataTypes.FLOAT().notNull());
  }
}
