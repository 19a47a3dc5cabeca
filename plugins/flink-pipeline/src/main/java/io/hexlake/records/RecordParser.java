package io.hexlake.records;

/** Reads events from the messages of one format. No input makes it throw. Not thread-safe. */
public interface RecordParser {
  int MAX_BYTES = 64 * 1024;
  int MAX_DEPTH = 64;

  /** False while a registry has yet to give the message's schema. Ask before each message. */
  default boolean isReadyFor(byte[] message) {
    return true;
  }

  /** The message may be null. */
  ParsedRecord parse(byte[] message);

  /** The last message as UTF-8 text, which is JSON unless it had a problem. Null for a null. */
  byte[] payload();
}
