package io.hexlake.queries.iceberg;

import java.time.Duration;
import java.util.stream.Stream;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.ContentCache;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.shaded.com.github.benmanes.caffeine.cache.Cache;
import org.apache.iceberg.shaded.com.github.benmanes.caffeine.cache.Caffeine;

/**
 * Iceberg's S3 files, with the small ones kept in the process's memory: a table's metadata, and the
 * files that a stream writes each minute. No such file ever changes, and each query asks the
 * catalog which are the newest, so none misses a commit.
 */
public final class KeptFiles extends S3FileIO {
  private static final long serialVersionUID = 1L;
  private static final long MOST_BYTES = 64 << 20;
  private static final long LARGEST_FILE = 2 << 20;
  private static final Duration UNUSED_FOR = Duration.ofMinutes(5);

  private static final ContentCache CONTENTS =
      new ContentCache(UNUSED_FOR.toMillis(), MOST_BYTES, LARGEST_FILE);
  private static final Cache<String, Long> LENGTHS =
      Caffeine.newBuilder().maximumSize(1000).build();

  @Override
  public InputFile newInputFile(String path) {
    InputFile file = super.newInputFile(path);
    return neverChanges(path)
        ? newInputFile(path, LENGTHS.get(path, unused -> file.getLength()))
        : file;
  }

  @Override
  public InputFile newInputFile(String path, long length) {
    InputFile file = super.newInputFile(path, length);
    return neverChanges(path) ? CONTENTS.tryCache(file) : file;
  }

  private static boolean neverChanges(String path) {
    return Stream.of(".metadata.json", ".avro", ".parquet").anyMatch(path::endsWith);
  }
}
