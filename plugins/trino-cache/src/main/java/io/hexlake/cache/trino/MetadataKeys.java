package io.hexlake.cache.trino;

import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.iceberg.cache.IcebergCacheKeyProvider;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Keys for the coordinator's own cache of metadata in memory. Trino's leave out the bucket, and let
 * data files push the metadata out where the coordinator is also a worker.
 */
final class MetadataKeys extends IcebergCacheKeyProvider {
  private static final String DATA = "\\.(parquet|orc)$";

  /** A view's metadata is compressed, and its name says so. */
  private static final String TABLE_METADATA = "(?<!\\.gz)\\.metadata\\.json$";

  private final Pattern leftOut;

  /** With a JDBC catalog, {@link JdbcTables} keeps the tables' metadata parsed. */
  MetadataKeys(boolean isJdbc) {
    leftOut = Pattern.compile(isJdbc ? DATA + "|" + TABLE_METADATA : DATA);
  }

  @Override
  public Optional<String> getCacheKey(TrinoInputFile file) {
    String location = file.location().toString();
    return leftOut.matcher(location).find()
        ? Optional.empty()
        : super.getCacheKey(file).map(path -> location);
  }
}
