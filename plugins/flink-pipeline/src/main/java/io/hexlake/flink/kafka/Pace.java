package io.hexlake.flink.kafka;

/**
 * How often a reader polls for records, and asks the broker where its topic ends.
 *
 * <p>Once no topic has had a record for a while, it asks only as the watermark is due to pass a
 * whole second. Minutes end on those, so they close no later, and waiting costs far less.
 */
record Pace(long watermarkInterval, long lateness) {
  private static final long MILLIS_UNTIL_RESTING = 20_000;
  private static final long MILLIS_BETWEEN_POLLS = 10;
  private static final long MILLIS_BETWEEN_RESTING_POLLS = 250;

  boolean isQuestionDue(long askedAt, long lastRecordAt, long now) {
    return isResting(lastRecordAt, now)
        ? (now - lateness) / 1000 != (askedAt - lateness) / 1000
        : now - askedAt >= watermarkInterval;
  }

  long millisUntilPoll(long lastRecordAt, long now) {
    return isResting(lastRecordAt, now)
        ? MILLIS_BETWEEN_RESTING_POLLS - (now - lateness) % MILLIS_BETWEEN_RESTING_POLLS
        : MILLIS_BETWEEN_POLLS;
  }

  private static boolean isResting(long lastRecordAt, long now) {
    return now - lastRecordAt > MILLIS_UNTIL_RESTING;
  }
}
