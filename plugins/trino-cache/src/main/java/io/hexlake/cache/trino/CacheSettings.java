package io.hexlake.cache.trino;

import io.airlift.units.DataSize;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/** The {@code cache.} properties of a catalog. docs/cache.md says what each means. */
record CacheSettings(
    Path directory,
    long maxSize,
    int pageSize,
    Path filterFile,
    int replicas,
    int virtualNodes,
    Duration gracePeriod,
    Duration shadowWindow) {

  /** Removes ours from the properties. Iceberg's connector then refuses any that is misspelt. */
  static CacheSettings takeFrom(Map<String, String> properties) {
    if (Boolean.parseBoolean(properties.get("fs.cache.enabled"))) {
      throw new IllegalArgumentException(
          "Remove fs.cache.enabled: this connector has its own cache");
    }
    long pageSize = take(properties, "page-size", "128kB", text -> bytes(text, "4kB", "16MB"));
    return new CacheSettings(
        take(properties, "directory", null, text -> Path.of(text).toAbsolutePath().normalize()),
        take(properties, "max-size", null, text -> bytes(text, 4 * pageSize + "B", "1PB")),
        (int) pageSize,
        take(properties, "filter-file", null, Path::of),
        take(properties, "replicas", "2", text -> number(text, 16)),
        take(properties, "virtual-nodes", "1000", text -> number(text, 10_000)),
        take(properties, "grace-period", "10m", CacheSettings::duration),
        take(properties, "shadow-window", "1d", CacheSettings::duration));
  }

  private static <T> T take(
      Map<String, String> properties, String name, String byDefault, Function<String, T> parse) {
    String given = properties.remove("cache." + name);
    if (given == null && byDefault == null) {
      throw new IllegalArgumentException(
          "The catalog property cache.%s is missing".formatted(name));
    }
    try {
      return parse.apply(given == null ? byDefault : given);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Invalid cache.%s '%s': %s".formatted(name, given, e.getMessage()), e);
    }
  }

  private static long bytes(String text, String smallest, String largest) {
    DataSize size = DataSize.valueOf(text);
    if (size.compareTo(DataSize.valueOf(smallest)) < 0
        || size.compareTo(DataSize.valueOf(largest)) > 0) {
      throw new IllegalArgumentException("must be from %s to %s".formatted(smallest, largest));
    }
    return size.toBytes();
  }

  private static int number(String text, int largest) {
    int number = Integer.parseInt(text);
    if (number < 1 || number > largest) {
      throw new IllegalArgumentException("must be from 1 to " + largest);
    }
    return number;
  }

  private static Duration duration(String text) {
    return io.airlift.units.Duration.valueOf(text).toJavaTime();
  }
}
