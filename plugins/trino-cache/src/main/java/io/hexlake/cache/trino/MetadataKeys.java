package io.hexlake.cache.trino;

import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.iceberg.cache.IcebergCacheKeyProvider;
import java.util.Optional;

/**
 * Keys for the coordinator's own cache of metadata in memory. Trino's leave out the bucket, and let
 * data files push the metadata out where the coordinator is also a worker.
 */
public final class MetadataKeys extends IcebergCacheKeyProvider {
  @Override
  public Optional<String> getCacheKey(TrinoInputFile file) {
    String location = file.location().toString();
    boolean isData = location.endsWith(".parquet") || location.endsWith(".orc");
    return isData ? Optional.empty() : super.getCacheKey(file).map(path -> location);
  }
}
