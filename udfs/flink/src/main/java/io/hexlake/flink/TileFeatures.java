package io.hexlake.flink;

import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.TileKernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.TypeInference;

/**
 * {@code hexlake_features(tile, window_end, packed, rings, windows, area)}: a row for each cell of
 * the tile, with its {@code features}: a field for each ring and window. The rings and windows must
 * be literals.
 *
 * <p>The features are nested because Flink reads each column of a table function through a joined
 * row, which every operator shares and the JIT therefore cannot inline.
 */
public final class TileFeatures extends TableFunction<RowData> {
  private static final long serialVersionUID = 1L;
  private static final int RINGS_ARGUMENT = 3;
  private static final int WINDOWS_ARGUMENT = 4;

  private final ServiceAreas areas = new ServiceAreas();
  private transient TileKernel kernel;
  private transient GenericRowData row;
  private transient BinaryRowWriter writer;

  public void eval(
      Long tile,
      TimestampData windowEnd,
      byte[] packed,
      String rings,
      String windows,
      StringData area) {
    if (tile == null || windowEnd == null || packed == null || area == null) {
      return;
    }
    if (kernel == null) {
      FeatureSet features = new FeatureSet(rings, windows);
      kernel = new TileKernel(features);
      BinaryRowData values = new BinaryRowData(features.size());
      writer = new BinaryRowWriter(values);
      writer.complete();
      row = GenericRowData.of(null, values);
    }
    kernel.compute(tile, Instants.epochMinute(windowEnd), packed, areas.at(area), this::emit);
  }

  private void emit(long cell, float[] values) {
    row.setField(0, cell);
    for (int index = 0; index < values.length; index++) {
      writer.writeFloat(index, values[index]);
    }
    collect(row);
  }

  @Override
  public TypeInference getTypeInference(DataTypeFactory types) {
    return TypeInference.newBuilder()
        .typedArguments(
            DataTypes.BIGINT(),
            DataTypes.TIMESTAMP_LTZ(3).bridgedTo(TimestampData.class),
            DataTypes.BYTES(),
            DataTypes.STRING(),
            DataTypes.STRING(),
            DataTypes.STRING().bridgedTo(StringData.class))
        .outputTypeStrategy(call -> Optional.of(rowType(call)))
        .build();
  }

  private static DataType rowType(CallContext call) {
    FeatureSet features;
    try {
      features = new FeatureSet(literal(call, RINGS_ARGUMENT), literal(call, WINDOWS_ARGUMENT));
    } catch (IllegalArgumentException e) {
      throw call.newValidationError("%s", e.getMessage());
    }
    List<DataTypes.Field> fields = new ArrayList<>();
    for (String name : features.names()) {
      fields.add(DataTypes.FIELD(name, DataTypes.FLOAT().notNull()));
    }
    return DataTypes.ROW(
            DataTypes.FIELD("cell", DataTypes.BIGINT().notNull()),
            DataTypes.FIELD("features", DataTypes.ROW(fields).notNull().bridgedTo(RowData.class)))
        .notNull()
        .bridgedTo(RowData.class);
  }

  private static String literal(CallContext call, int position) {
    Optional<String> value =
        call.isArgumentLiteral(position)
            ? call.getArgumentValue(position, String.class)
            : Optional.empty();
    return value.orElseThrow(
        () -> call.newValidationError("Rings and windows must be literals, such as '1,2,4'"));
  }
}
