package io.hexlake.cache.trino;

import io.hexlake.cache.policy.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the coordinator tells a worker about a split. It travels among the split's file properties.
 *
 * @param workers the ids of those that may cache it
 */
record SplitNote(TableName table, long partition, List<String> workers) {
  private static final String PREFIX = "hexlake.cache.";
  private static final String SCHEMA = PREFIX + "schema";
  private static final String TABLE = PREFIX + "table";
  private static final String PARTITION = PREFIX + "partition";
  private static final String WORKERS = PREFIX + "workers";

  Map<String, String> addedTo(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put(SCHEMA, table.schema());
    all.put(TABLE, table.table());
    all.put(PARTITION, Long.toString(partition));
    all.put(WORKERS, String.join(" ", workers));
    return all;
  }

  /** Removes the note from the properties, if they have one. */
  static Optional<SplitNote> takeFrom(Map<String, String> properties) {
    if (!properties.containsKey(TABLE)) {
      return Optional.empty();
    }
    return Optional.of(
        new SplitNote(
            new TableName(properties.remove(SCHEMA), properties.remove(TABLE)),
            Long.parseLong(properties.remove(PARTITION)),
            List.of(properties.remove(WORKERS).split(" "))));
  }
}
