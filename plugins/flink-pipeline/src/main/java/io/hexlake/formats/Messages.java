package io.hexlake.formats;

import static io.hexlake.records.RecordParser.MAX_BYTES;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;

/** What the formats share: Confluent's frame of a zero byte and a schema's id, and raw bytes. */
final class Messages {
  static final int FRAME_BYTES = 5;

  private Messages() {}

  /** Neither JSON nor Protobuf can begin with a zero byte. */
  static boolean isFramed(byte[] message) {
    return message != null && message.length >= FRAME_BYTES && message[0] == 0;
  }

  static int schemaId(byte[] framed) {
    return ByteBuffer.wrap(framed).getInt(1);
  }

  /** The payload of a message that could not be decoded. */
  static byte[] inBase64(byte[] message) {
    if (message == null) {
      return null;
    }
    byte[] kept = Arrays.copyOf(message, Math.min(message.length, MAX_BYTES));
    return ("base64:" + Base64.getEncoder().encodeToString(kept)).getBytes(US_ASCII);
  }

  static boolean isUtf8(byte[] bytes) {
    int highBits = 0;
    for (byte value : bytes) {
      highBits |= value;
    }
    if (highBits >= 0) {
      return true;
    }
    try {
      UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
      return true;
    } catch (CharacterCodingException e) {
      return false;
    }
  }
}
