package io.hexlake.cache.policy;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Which tables are cached, and how many partitions of each. */
public final class CacheFilter {
  public static final CacheFilter NOTHING = new CacheFilter(Map.of());
  public static final int ALL_PARTITIONS = Integer.MAX_VALUE;

  private static final String ANY = "*";
  private static final String LIMIT = "maxCachedPartitions";
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private final Map<TableName, Integer> limits;

  private CacheFilter(Map<TableName, Integer> limits) {
    this.limits = limits;
  }

  /** Throws IllegalArgumentException, also for a misspelt field, which would lift a limit. */
  public static CacheFilter parse(String json) {
    JsonNode root;
    try {
      root = JSON.readTree(json.replaceFirst("^\uFEFF", ""));
    } catch (JacksonException e) {
      String problem = e.getOriginalMessage().replaceFirst(" \\([^(]*\\[Source: .*", "");
      throw new IllegalArgumentException(
          "not JSON at line %d: %s".formatted(e.getLocation().getLineNr(), problem), e);
    }
    checkFields(root, "databases");
    Map<TableName, Integer> limits = new HashMap<>();
    for (JsonNode database : list(root, "databases")) {
      checkFields(database, "name", "tables");
      for (JsonNode table : list(database, "tables")) {
        checkFields(table, "name", LIMIT);
        TableName name = new TableName(name(database), name(table));
        check(
            limits.put(name, limit(table)) == null,
            "%s.%s is listed twice".formatted(name.schema(), name.table()));
      }
    }
    return new CacheFilter(limits);
  }

  /** Zero for a table that is not cached. The table's name wins over *, and then the schema's. */
  public int maxCachedPartitions(TableName name) {
    return Stream.of(
            name,
            new TableName(ANY, name.table()),
            new TableName(name.schema(), ANY),
            new TableName(ANY, ANY))
        .filter(limits::containsKey)
        .findFirst()
        .map(limits::get)
        .orElse(0);
  }

  private static JsonNode list(JsonNode parent, String field) {
    check(parent.path(field).isArray(), "'%s' must be a list".formatted(field));
    return parent.get(field);
  }

  private static String name(JsonNode entry) {
    JsonNode name = entry.path("name");
    check(name.isTextual() && !name.asText().isEmpty(), "each entry needs a 'name'");
    return name.asText().toLowerCase(Locale.ROOT);
  }

  private static int limit(JsonNode table) {
    JsonNode limit = table.get(LIMIT);
    if (limit == null) {
      return ALL_PARTITIONS;
    }
    check(
        limit.isInt() && limit.asInt() >= 0,
        "%s is %s, but must be a whole number from 0".formatted(LIMIT, limit));
    return limit.asInt();
  }

  private static void checkFields(JsonNode entry, String... allowed) {
    List<String> fields = List.of(allowed);
    check(entry.isObject(), "expected an object with the fields " + fields);
    entry
        .fieldNames()
        .forEachRemaining(
            name -> check(fields.contains(name), "'%s' is none of %s".formatted(name, fields)));
  }

  private static void check(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
