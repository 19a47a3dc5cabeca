package io.hexlake.flink;

import io.hexlake.core.tile.FeatureSet;
import io.hexlake.core.tile.TileKernel;
import java.util.Optional;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.types.inference.TypeInference;

/**
 * {@code hexlake_features(tile, window_end, packed, rings, windows, area)}: a row for each cell of
 * the tile, with its {@code features}: a field for each ring and window. The rings and windows must
 * be literals.
 */
public final class TileFeatures extends TableFunction<RowData> {
  private static final long serialVersionUID = 1L;
  private static final int RINGS_ARGUMENT = 3;

  private final ServiceAreas areas = new ServiceAreas();
  private transient TileKernel kernel;
  private transient FeatureRows rows;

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
      rows = new FeatureRows(features);
    }
    kernel.compute(
        tile,
        Instants.epochMinute(windowEnd),
        packed,
        areas.at(area),
        (cell, values) -> collect(rows.of(cell, values)));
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
        .outputTypeStrategy(
            call -> {
              FeatureSet features = FeatureRows.declaredBy(call, RINGS_ARGUMENT, FeatureSet::new);
              return Optional.of(FeatureRows.type(features, DataTypes.FLOAT().notNull()));
            })
        .build();
  }
}
