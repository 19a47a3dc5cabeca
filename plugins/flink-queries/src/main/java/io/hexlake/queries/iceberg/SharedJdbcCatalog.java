package io.hexlake.queries.iceberg;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;

/**
 * Iceberg's JDBC catalog, with connections and files that the whole process shares. Every job opens
 * its catalog anew, and logging in to the database would take longer than a short query.
 */
public final class SharedJdbcCatalog extends JdbcCatalog {
  private static final Map<Map<String, String>, FileIO> FILES = new ConcurrentHashMap<>();
  private static final Map<Map<String, String>, JdbcClientPool> POOLS = new ConcurrentHashMap<>();

  public SharedJdbcCatalog() {
    super(
        properties ->
            FILES.computeIfAbsent(
                Map.copyOf(properties),
                own -> CatalogUtil.loadFileIO(own.get(CatalogProperties.FILE_IO_IMPL), own, null)),
        properties ->
            POOLS.computeIfAbsent(
                Map.copyOf(properties),
                own -> new JdbcClientPool(own.get(CatalogProperties.URI), own)),
        false);
  }

  @Override
  public void close() {}
}
