package io.hexlake.formats;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.Instant;

/**
 * Writes the text of {@link Instant#toString}, which is slow to make for every record. One record
 * after another is of the same minute, so only the seconds are new.
 */
final class InstantWriter {
  private static final int LONGEST = Instant.MAX.toString().length();
  private static final int NANOS_DIGITS = 9;

  private final byte[] text = new byte[LONGEST];
  private long minute = Long.MIN_VALUE;
  private int secondsAt;

  void write(Instant instant, JsonGenerator json) throws IOException {
    if (Math.floorDiv(instant.getEpochSecond(), 60) != minute) {
      minute = Math.floorDiv(instant.getEpochSecond(), 60);
      String whole = instant.toString();
      secondsAt = whole.lastIndexOf(':') + 1;
      System.arraycopy(whole.getBytes(US_ASCII), 0, text, 0, secondsAt);
    }
    int end = putDigits(secondsAt, Math.floorMod(instant.getEpochSecond(), 60), 2);
    int fraction = instant.getNano();
    if (fraction != 0) {
      int digits = NANOS_DIGITS;
      for (; fraction % 1000 == 0; fraction /= 1000) {
        digits -= 3;
      }
      text[end] = '.';
      end = putDigits(end + 1, fraction, digits);
    }
    text[end] = 'Z';
    json.writeRawUTF8String(text, 0, end + 1);
  }

  /** Returns where they end. */
  private int putDigits(int start, int number, int digits) {
    int rest = number;
    for (int place = start + digits - 1; place >= start; place--) {
      text[place] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    return start + digits;
  }
}
