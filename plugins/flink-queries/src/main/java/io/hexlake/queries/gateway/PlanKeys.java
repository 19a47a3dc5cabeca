package io.hexlake.queries.gateway;

import java.util.regex.Pattern;

/**
 * Keeps one session from being given a cached plan that no longer fits. Flink finds a plan by the
 * query's text alone, so it would miss a USE or a new view, and repeat the time at which the query
 * was first planned. A comment after the text makes it another key.
 */
final class PlanKeys {
  private static final Pattern QUERY =
      Pattern.compile("(?is)(\\s|\\(|--[^\\n]*+|/\\*.*?\\*/)*+(SELECT|WITH|VALUES)\\b");
  private static final Pattern TIME =
      Pattern.compile("(?i)\\b(CURRENT_\\w+|LOCALTIME\\w*|NOW|UNIX_TIMESTAMP)\\b");

  private long generation;
  private long serial;
  private boolean hasTimeInView;

  /** The text to hand to Flink. */
  synchronized String of(String statement) {
    boolean hasTime = TIME.matcher(statement).find();
    if (!QUERY.matcher(statement).lookingAt()) {
      generation = ++serial;
      hasTimeInView |= hasTime;
      return statement;
    }
    return statement + "\n/* " + (hasTime || hasTimeInView ? ++serial : generation) + " */";
  }
}
