package io.hexlake.flink;

import io.hexlake.core.tile.FeatureSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.CallContext;

/**
 * The rows of the kernel's table functions: a {@code cell}, and its {@code features}.
 *
 * <p>The features are nested because Flink reads each column of a table function through a joined
 * row, which every operator shares and the JIT therefore cannot inline.
 */
final class FeatureRows {
  private final GenericRowData row;
  private final BinaryRowWriter writer;

  FeatureRows(FeatureSet features) {
    BinaryRowData values = new BinaryRowData(features.size());
    writer = new BinaryRowWriter(values);
    writer.complete();
    row = GenericRowData.of(null, values);
  }

  /** The row is valid until the next call. NaN becomes NULL. */
  RowData of(long cell, float[] values) {
    row.setField(0, cell);
    writer.reset();
    for (int index = 0; index < values.length; index++) {
      if (Float.isNaN(values[index])) {
        writer.setNullAt(index);
      } else {
        writer.writeFloat(index, values[index]);
      }
    }
    return row;
  }

  /** The feature set of a call, from the literals at this position and the next. */
  static FeatureSet declaredBy(
      CallContext call, int position, BiFunction<String, String, FeatureSet> parser) {
    try {
      return parser.apply(literal(call, position), literal(call, position + 1));
    } catch (IllegalArgumentException e) {
      throw call.newValidationError("%s", e.getMessage());
    }
  }

  static DataType type(FeatureSet features, DataType ofValues) {
    List<DataTypes.Field> fields =
        features.names().stream().map(name -> DataTypes.FIELD(name, ofValues)).toList();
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
        () -> call.newValidationError("Argument %d must be a literal", position + 1));
  }
}
