package io.hexlake.core.namespaces;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which events are accepted, by their product. */
public final class Namespaces {
  private static final long ANY_AGE = Long.MAX_VALUE;

  private record Limit(String prefix, long millis) {}

  /** The longest prefix first. */
  private final List<Limit> limits = new ArrayList<>();

  private final Set<String> blocked = new HashSet<>();
  private final boolean acceptsAll;

  /**
   * Reads {@code {"accept_back_ms": {"prefix": 1000, "other": null}, "blocked": ["product"]}}, and
   * ignores other fields.
   */
  public Namespaces(byte[] json) throws IOException {
    try (JsonParser parser = new JsonFactory().createParser(json)) {
      parser.nextToken();
      for (String field; (field = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        switch (field) {
          case "accept_back_ms" -> readLimits(parser);
          case "blocked" -> readBlocked(parser);
          default -> parser.skipChildren();
        }
      }
    }
    limits.sort(Comparator.comparingInt(limit -> -limit.prefix().length()));
    acceptsAll = blocked.isEmpty() && limits.stream().allMatch(limit -> limit.millis() == ANY_AGE);
  }

  public boolean acceptsAll() {
    return acceptsAll;
  }

  /** Returns the reason to reject an event that was this old when it arrived, or null. */
  public String refusal(String product, long ageMillis) {
    for (Limit limit : limits) {
      if (product.startsWith(limit.prefix())) {
        if (ageMillis > limit.millis()) {
          return "too_old";
        }
        break;
      }
    }
    return blocked.contains(product) ? "blocked" : null;
  }

  private void readLimits(JsonParser parser) throws IOException {
    for (String prefix; (prefix = parser.nextFieldName()) != null; ) {
      limits.add(new Limit(prefix, parser.nextLongValue(ANY_AGE)));
    }
  }

  private void readBlocked(JsonParser parser) throws IOException {
    while (parser.nextToken() == JsonToken.VALUE_STRING) {
      blocked.add(parser.getText());
    }
  }
}
