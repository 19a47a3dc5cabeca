package io.hexlake.flink.lake;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Optional;
import org.apache.flink.table.api.TableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.CatalogFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.iceberg.flink.FlinkCatalog;
import org.apache.iceberg.flink.FlinkCatalogFactory;
import org.apache.iceberg.flink.FlinkDynamicTableFactory;
import org.apache.iceberg.flink.source.IcebergTableSource;

/** {@code 'type' = 'iceberg-exact'}: Iceberg's catalog, whose tables are {@link ExactSource}s. */
public final class ExactCatalogFactory extends FlinkCatalogFactory {
  @Override
  public String factoryIdentifier() {
    return "iceberg-exact";
  }

  @Override
  public Catalog createCatalog(CatalogFactory.Context context) {
    FlinkCatalog iceberg = (FlinkCatalog) super.createCatalog(context);
    InvocationHandler withOwnTables =
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals("getFactory")
                ? Optional.of(new Tables(iceberg))
                : method.invoke(iceberg, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Catalog)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Catalog.class}, withOwnTables);
  }

  private static final class Tables extends FlinkDynamicTableFactory {
    Tables(FlinkCatalog catalog) {
      super(catalog);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context context) {
      TableConfig session = TableConfig.getDefault();
      session.set(
          TableConfigOptions.LOCAL_TIME_ZONE,
          context.getConfiguration().get(TableConfigOptions.LOCAL_TIME_ZONE));
      return new ExactSource(
          (IcebergTableSource) super.createDynamicTableSource(context),
          new ExactFilters(session.getLocalTimeZone()));
    }
  }
}
