package io.hexlake.flink.features;

import static io.hexlake.flink.lake.LakeOptions.CATALOG;
import static io.hexlake.flink.lake.LakeOptions.COLUMNS;
import static io.hexlake.flink.lake.LakeOptions.DATABASE;
import static io.hexlake.flink.lake.LakeOptions.MEASURES;
import static io.hexlake.flink.lake.LakeOptions.SERVICE_AREA;

import io.hexlake.flink.lake.LakeOptions;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableSinkFactory;

/**
 * The connector {@code hexlake-features}. It takes the windows of tiles, and stores the rows that
 * {@code hexlake_columns} gives for them.
 */
public final class FeatureTableFactory implements DynamicTableSinkFactory {
  private static final ConfigOption<String> TABLE = LakeOptions.required("catalog-table");
  private static final ConfigOption<String> UID_SUFFIX =
      LakeOptions.optional("uid-suffix", "features");

  @Override
  public String factoryIdentifier() {
    return "hexlake-features";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(CATALOG, DATABASE, TABLE, COLUMNS);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(MEASURES, SERVICE_AREA, UID_SUFFIX);
  }

  @Override
  public DynamicTableSink createDynamicTableSink(Context context) {
    LakeOptions all = new LakeOptions(this, context);
    SinkOptions options =
        new SinkOptions(
            all.get(COLUMNS), all.get(MEASURES), all.get(SERVICE_AREA), all.get(UID_SUFFIX));
    TileWindow.checkColumns(
        context.getPhysicalRowDataType().getLogicalType(), options.features().measureCount());
    return new FeatureTable(all.loader(all.get(TABLE)), options);
  }
}
