package io.hexlake.cache.trino;

import static com.google.inject.Scopes.SINGLETON;
import static io.trino.plugin.iceberg.IcebergErrorCode.ICEBERG_CATALOG_ERROR;
import static io.trino.plugin.iceberg.IcebergSessionProperties.isUseFileSizeFromMetadata;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.inject.Binder;
import com.google.inject.Inject;
import com.google.inject.Module;
import com.google.inject.util.Modules;
import io.airlift.configuration.ConfigurationAwareModule;
import io.airlift.configuration.ConfigurationFactory;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.iceberg.catalog.IcebergTableOperations;
import io.trino.plugin.iceberg.catalog.IcebergTableOperationsProvider;
import io.trino.plugin.iceberg.catalog.TrinoCatalog;
import io.trino.plugin.iceberg.catalog.jdbc.IcebergJdbcCatalogConfig;
import io.trino.plugin.iceberg.catalog.jdbc.IcebergJdbcCatalogModule;
import io.trino.plugin.iceberg.catalog.jdbc.IcebergJdbcClient;
import io.trino.plugin.iceberg.catalog.jdbc.IcebergJdbcTableOperations;
import io.trino.plugin.iceberg.fileio.ForwardingFileIo;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import jakarta.annotation.PreDestroy;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.jdbc.JdbcClientPool;

/**
 * Loads the tables of a JDBC catalog. Trino logs in to the database anew for each table of each
 * query, and parses its metadata again. This keeps the connections, and the metadata for as long as
 * the catalog points to its file. Every load asks the catalog, so none misses a commit.
 */
public final class JdbcTables implements IcebergTableOperationsProvider, AutoCloseable {
  private static final String FIND =
      """
      SELECT metadata_location FROM iceberg_tables
      WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?""";

  /** A snapshot takes about two kilobytes. */
  private static final int MOST_SNAPSHOTS_KEPT = 20_000;

  private static final int SNAPSHOTS_THAT_A_TABLE_WEIGHS = 50;

  private final Cache<SchemaTableName, TableMetadata> newest =
      Caffeine.newBuilder()
          .maximumWeight(MOST_SNAPSHOTS_KEPT)
          .<SchemaTableName, TableMetadata>weigher(
              (name, table) -> SNAPSHOTS_THAT_A_TABLE_WEIGHS + table.snapshots().size())
          .expireAfterWrite(Duration.ofMinutes(10))
          .build();
  private final IcebergJdbcClient writer;
  private final TrinoFileSystemFactory files;
  private final String catalogName;
  private final JdbcClientPool connections;

  @Inject
  public JdbcTables(
      IcebergJdbcClient writer, TrinoFileSystemFactory files, IcebergJdbcCatalogConfig config) {
    this.writer = writer;
    this.files = files;
    catalogName = config.getCatalogName();
    Map<String, String> properties = new HashMap<>();
    config.getConnectionUser().ifPresent(user -> properties.put("jdbc.user", user));
    config.getConnectionPassword().ifPresent(secret -> properties.put("jdbc.password", secret));
    config
        .getRetryableStatusCodes()
        .ifPresent(codes -> properties.put("retryable_status_codes", codes));
    connections = new JdbcClientPool(config.getConnectionUrl(), properties);
  }

  /** Trino's own module for the JDBC catalog, with this class in it. */
  static Module module() {
    var trinos = new IcebergJdbcCatalogModule();
    Module own =
        binder ->
            binder.bind(IcebergTableOperationsProvider.class).to(JdbcTables.class).in(SINGLETON);
    return new ConfigurationAwareModule() {
      @Override
      public void setConfigurationFactory(ConfigurationFactory properties) {
        trinos.setConfigurationFactory(properties);
      }

      @Override
      public void configure(Binder binder) {
        binder.install(Modules.override(trinos).with(own));
      }
    };
  }

  @Override
  public IcebergTableOperations createTableOperations(
      TrinoCatalog catalog,
      ConnectorSession user,
      String schema,
      String table,
      Optional<String> owner,
      Optional<String> folder) {
    var io = new ForwardingFileIo(files.create(user), isUseFileSizeFromMetadata(user));
    return new IcebergJdbcTableOperations(io, writer, user, schema, table, owner, folder) {
      @Override
      protected String getRefreshedLocation(boolean invalidateCaches) {
        return find(getSchemaTableName())
            .orElseThrow(() -> new TableNotFoundException(getSchemaTableName()));
      }

      @Override
      protected void refreshFromMetadataLocation(
          String file, Function<String, TableMetadata> read) {
        super.refreshFromMetadataLocation(
            file, same -> keptOrRead(getSchemaTableName(), file, read));
      }
    };
  }

  private TableMetadata keptOrRead(
      SchemaTableName table, String file, Function<String, TableMetadata> read) {
    TableMetadata metadata = newest.getIfPresent(table);
    if (metadata == null || !file.equals(metadata.metadataFileLocation())) {
      metadata = read.apply(file);
      newest.put(table, metadata);
    }
    return metadata;
  }

  private Optional<String> find(SchemaTableName table) {
    try {
      return connections.run(
          connection -> {
            try (PreparedStatement query = connection.prepareStatement(FIND)) {
              query.setString(1, catalogName);
              query.setString(2, table.getSchemaName());
              query.setString(3, table.getTableName());
              ResultSet rows = query.executeQuery();
              return Optional.ofNullable(rows.next() ? rows.getString(1) : null);
            }
          });
    } catch (SQLException e) {
      throw new TrinoException(ICEBERG_CATALOG_ERROR, "The catalog failed: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TrinoException(ICEBERG_CATALOG_ERROR, "The wait for the catalog was ended", e);
    }
  }

  @PreDestroy
  @Override
  public void close() {
    connections.close();
  }
}
