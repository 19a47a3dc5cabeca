package io.hexlake.flink.lake;

import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.flink.HexlakeCatalogs;
import org.apache.iceberg.flink.TableLoader;

/** The options of a connector that reaches the lake. Any that it does not list is the catalog's. */
public final class LakeOptions {
  public static final ConfigOption<String> CATALOG = required("catalog-name");
  public static final ConfigOption<String> DATABASE = required("catalog-database");
  public static final ConfigOption<String> COLUMNS = required("columns");
  public static final ConfigOption<String> MEASURES = optional("measures", "");
  public static final ConfigOption<String> SERVICE_AREA = optional("service-area", "");

  private final Configuration all;
  private final Map<String, String> ofCatalog;

  public LakeOptions(DynamicTableFactory factory, DynamicTableFactory.Context context) {
    ofCatalog = new HashMap<>(context.getCatalogTable().getOptions());
    all = Configuration.fromMap(ofCatalog);
    FactoryUtil.validateFactoryOptions(factory, all);
    factory.requiredOptions().forEach(option -> ofCatalog.remove(option.key()));
    factory.optionalOptions().forEach(option -> ofCatalog.remove(option.key()));
  }

  public String get(ConfigOption<String> option) {
    return all.get(option);
  }

  public TableLoader loader(String table) {
    return TableLoader.fromCatalog(
        HexlakeCatalogs.loader(get(CATALOG), ofCatalog), TableIdentifier.of(get(DATABASE), table));
  }

  public static ConfigOption<String> required(String key) {
    return ConfigOptions.key(key).stringType().noDefaultValue();
  }

  public static ConfigOption<String> optional(String key, String usual) {
    return ConfigOptions.key(key).stringType().defaultValue(usual);
  }
}
