package io.hexlake.cache.trino;

import com.google.inject.Injector;
import io.hexlake.cache.policy.FilterFile;
import io.hexlake.cache.policy.Placement;
import io.hexlake.cache.policy.Shadow;
import io.hexlake.cache.store.Figures;
import io.hexlake.cache.store.PageCache;
import io.trino.plugin.base.Versions;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorPageSourceProviderFactory;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorSplitManager;
import io.trino.plugin.base.metrics.FileFormatDataSourceStats;
import io.trino.plugin.hive.orc.OrcReaderConfig;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.plugin.iceberg.IcebergConnector;
import io.trino.plugin.iceberg.IcebergConnectorFactory;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergPageSourceProviderFactory;
import io.trino.plugin.iceberg.IcebergTransactionManager;
import io.trino.plugin.iceberg.cache.IcebergCacheKeyProvider;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SystemTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Trino's own Iceberg connector with some parts wrapped. The coordinator's split manager decides
 * what is cached and where, and writes that on each split. A worker's file system follows it.
 */
final class CachedIcebergFactory implements ConnectorFactory {
  @Override
  public String getName() {
    return "iceberg_cached";
  }

  @Override
  public Connector create(String catalog, Map<String, String> config, ConnectorContext context) {
    Versions.checkStrictSpiVersionMatch(context, new IcebergConnectorFactory());
    Map<String, String> properties = new HashMap<>(config);
    CacheSettings settings = CacheSettings.takeFrom(properties);
    boolean isJdbc = "jdbc".equalsIgnoreCase(properties.get("iceberg.catalog.type"));
    IcebergConnector iceberg =
        (IcebergConnector)
            IcebergConnectorFactory.createConnector(
                catalog,
                properties,
                context,
                binder ->
                    binder.bind(IcebergCacheKeyProvider.class).toInstance(new MetadataKeys(isJdbc)),
                isJdbc ? Optional.of(JdbcTables.module()) : Optional.empty());
    Injector injector = iceberg.getInjector();
    var transactions = injector.getInstance(IcebergTransactionManager.class);
    NodeManager nodes = context.getNodeManager();
    ClassLoader loader = getClass().getClassLoader();

    LongSupplier clock = () -> System.nanoTime() / 1_000_000;
    Figures figures = new Figures(catalog, () -> new Shadow(settings.shadowWindow(), clock));
    PageCache pages =
        new PageCache(
            settings.directory(), settings.maxSize(), settings.pageSize(), figures, clock);
    FilterFile filter = new FilterFile(settings.filterFile());
    Placement placement =
        new Placement(settings.replicas(), settings.virtualNodes(), settings.gracePeriod(), clock);

    var splits =
        new CacheSplitManager(iceberg.getSplitManager(), transactions, nodes, filter, placement);
    var files =
        new CacheFileSystems(
            injector.getInstance(IcebergFileSystemFactory.class),
            nodes.getCurrentNode().getNodeIdentifier(),
            pages,
            figures);
    var decoders =
        new IcebergPageSourceProviderFactory(
            files,
            injector.getInstance(FileFormatDataSourceStats.class),
            injector.getInstance(OrcReaderConfig.class),
            injector.getInstance(ParquetReaderConfig.class),
            context.getTypeManager());
    var readers = new KeptRows(decoders, files);
    Set<SystemTable> tables = new HashSet<>(iceberg.getSystemTables());
    tables.add(FigureTables.byTable(nodes, figures));
    tables.add(FigureTables.byNode(nodes, settings, pages, filter));

    KeptListings listings = new KeptListings();

    return Forwarding.to(
        Connector.class,
        iceberg,
        Map.of(
            "getMetadata",
            arguments -> {
              var session = (ConnectorSession) arguments[0];
              var transaction = (ConnectorTransactionHandle) arguments[1];
              return new QueryMetadata(
                      iceberg.getMetadata(session, transaction),
                      transactions.get(transaction, session.getIdentity()),
                      listings)
                  .forTrino();
            },
            "getSplitManager",
            none -> new ClassLoaderSafeConnectorSplitManager(splits, loader),
            "getPageSourceProviderFactory",
            none -> new ClassLoaderSafeConnectorPageSourceProviderFactory(readers, loader),
            "getSystemTables",
            none -> tables,
            "shutdown",
            none -> {
              iceberg.shutdown();
              pages.close();
              figures.close();
              return null;
            }));
  }
}
