package io.hexlake.records;

/**
 * What could be read from one message. A value that is missing or unreadable is null, or {@link
 * EventTimes#NO_TIME}. {@code problem} is set where the message as a whole is unreadable.
 */
public record ParsedRecord(
    String problem, long epochMicros, Double lat, Double lng, String actor, String product) {
  static final ParsedRecord MALFORMED = withProblem("malformed");
  static final ParsedRecord TOO_LARGE = withProblem("too_large");

  private static ParsedRecord withProblem(String problem) {
    return new ParsedRecord(problem, EventTimes.NO_TIME, null, null, null, null);
  }
}
