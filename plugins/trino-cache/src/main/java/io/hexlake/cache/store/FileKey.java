package io.hexlake.cache.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.hexlake.cache.policy.TableName;
import java.util.Base64;
import java.util.Optional;

/**
 * One version of one file, as the name of its folder in the cache. The name begins with the
 * table's, so that pages found after a restart are counted for the right table.
 */
public record FileKey(String id, long hash) {
  /** The location has the scheme and bucket. */
  public static FileKey of(TableName table, String location, long length) {
    var hash = Hashing.murmur3_128().hashString(length + " " + location, UTF_8);
    return new FileKey(
        encode(table.schema()) + "." + encode(table.table()) + "." + hash, hash.asLong());
  }

  /** Empty for a folder that is not ours. */
  static Optional<TableName> tableOf(String id) {
    String[] parts = id.split("\\.", -1);
    try {
      return parts.length == 3
          ? Optional.of(new TableName(decode(parts[0]), decode(parts[1])))
          : Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static String encode(String name) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(name.getBytes(UTF_8));
  }

  private static String decode(String part) {
    return new String(Base64.getUrlDecoder().decode(part), UTF_8);
  }
}
