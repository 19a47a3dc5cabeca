package io.hexlake.formats;

/** Whether a reader is waiting for the schema registry. Any thread may ask. */
public final class Outage {
  private volatile long since;
  private volatile int status;

  /** In milliseconds since 1970, or 0 while it is not waiting. */
  public long since() {
    return since;
  }

  /** The HTTP status of the last try, or 0 where there was no answer. */
  public int status() {
    return status;
  }

  void onAsked() {
    if (since == 0) {
      since = System.currentTimeMillis();
    }
  }

  void onFailed(int httpStatus) {
    status = httpStatus;
  }

  void onAnswered() {
    since = 0;
    status = 0;
  }
}
