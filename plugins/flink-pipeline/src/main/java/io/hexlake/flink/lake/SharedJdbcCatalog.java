package io.hexlake.flink.lake;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;

/**
 * Iceberg's JDBC catalog, with connections and files that the whole process shares. Every task
 * opens its catalog anew, and Iceberg's sink never closes some of them, so each job and each
 * restart would leave connections behind. Logging in would also take longer than a short query.
 */
public final class SharedJdbcCatalog extends JdbcCatalog {
  private static final Map<Map<String, String>, FileIO> FILES = new ConcurrentHashMap<>();
  private static final Map<Map<String, String>, JdbcClientPool> POOLS = new ConcurrentHashMap<>();

  // A sink hands its own options to the catalog too, and some of those differ from job to job.
  private static final Pattern OF_FILES = Pattern.compile("io-impl|s3\\..*|(http-)?client\\..*");
  private static final Pattern OF_POOLS = Pattern.compile("uri|clients|jdbc\\..*|retryable_.*");

  public SharedJdbcCatalog() {
    super(
        all ->
            FILES.computeIfAbsent(
                among(all, OF_FILES),
                unused ->
                    CatalogUtil.loadFileIO(all.get(CatalogProperties.FILE_IO_IMPL), all, null)),
        all ->
            POOLS.computeIfAbsent(
                among(all, OF_POOLS),
                unused -> new JdbcClientPool(all.get(CatalogProperties.URI), all)),
        false);
  }

  private static Map<String, String> among(Map<String, String> properties, Pattern names) {
    return properties.entrySet().stream()
        .filter(property -> names.matcher(property.getKey()).matches())
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public void close() {}
}
