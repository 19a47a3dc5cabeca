package io.hexlake.flink.features;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.HexlakeCatalogs;
import org.apache.iceberg.flink.TableLoader;

/**
 * The connector {@code hexlake-features}. It takes the windows of tiles, and stores the rows that
 * {@code hexlake_columns} gives for them. Any option that is not listed here is the catalog's.
 */
public final class FeatureTableFactory implements DynamicTableSinkFactory {
  private static final ConfigOption<String> CATALOG = required("catalog-name");
  private static final ConfigOption<String> DATABASE = required("catalog-database");
  private static final ConfigOption<String> TABLE = required("catalog-table");
  private static final ConfigOption<String> COLUMNS = required("columns");
  private static final ConfigOption<String> MEASURES = optional("measures", "");
  private static final ConfigOption<String> SERVICE_AREA = optional("service-area", "");
  private static final ConfigOption<String> UID_SUFFIX = optional("uid-suffix", "features");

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
    Map<String, String> ofCatalog = new HashMap<>(context.getCatalogTable().getOptions());
    Configuration all = Configuration.fromMap(ofCatalog);
    FactoryUtil.validateFactoryOptions(this, all);
    requiredOptions().forEach(option -> ofCatalog.remove(option.key()));
    optionalOptions().forEach(option -> ofCatalog.remove(option.key()));

    SinkOptions options =
        new SinkOptions(
            all.get(COLUMNS), all.get(MEASURES), all.get(SERVICE_AREA), all.get(UID_SUFFIX));
    TileWindow.checkColumns(
        context.getPhysicalRowDataType().getLogicalType(), options.features().measureCount());
    TableLoader loader =
        TableLoader.fromCatalog(
            HexlakeCatalogs.loader(all.get(CATALOG), ofCatalog),
            TableIdentifier.of(all.get(DATABASE), all.get(TABLE)));
    return new FeatureTable(loader, options);
  }

  private static ConfigOption<String> required(String key) {
    return ConfigOptions.key(key).stringType().noDefaultValue();
  }

  private static ConfigOption<String> optional(String key, String usual) {
    return ConfigOptions.key(key).stringType().defaultValue(usual);
  }
}
