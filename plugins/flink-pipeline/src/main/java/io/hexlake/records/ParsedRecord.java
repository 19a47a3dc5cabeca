package io.hexlake.records;

import java.util.List;

/**
 * What could be read from one message. A value that is missing or unreadable is null, or {@link
 * EventTimes#NO_TIME}. {@code problem} is set where the message as a whole is unreadable.
 *
 * @param units the value of each measure in its units, or no list members where there is a problem
 */
public record ParsedRecord(
    String problem,
    long epochMicros,
    Double lat,
    Double lng,
    String actor,
    String product,
    List<Long> units) {
  public static final ParsedRecord MALFORMED = withProblem("malformed");
  public static final ParsedRecord TOO_LARGE = withProblem("too_large");

  private static ParsedRecord withProblem(String problem) {
    return new ParsedRecord(problem, EventTimes.NO_TIME, null, null, null, null, List.of());
  }
}
