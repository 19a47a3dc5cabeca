package io.hexlake.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;

/**
 * The bytes of one Parquet page, before compression. Levels and dictionary indexes are written in
 * the runs of Parquet's hybrid encoding.
 */
final class Page {
  private static final int MOST_HEADER_BYTES = 16;

  private ByteBuffer bytes = ByteBuffer.allocate(0);

  /** Empties the page, and makes room for so many bytes and a few headers. */
  ByteBuffer begin(int length) {
    int room = length + 2 * MOST_HEADER_BYTES;
    if (bytes.capacity() < room) {
      bytes = ByteBuffer.allocate(room).order(LITTLE_ENDIAN);
    }
    return bytes.clear();
  }

  byte[] array() {
    return bytes.array();
  }

  int length() {
    return bytes.position();
  }

  /** One value, so many times. */
  void putRun(int count, int value, int width) {
    putVarInt(count << 1);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      bytes.put((byte) (value >>> shift));
    }
  }

  /** So many packed values follow, filled up to a multiple of eight. */
  void putPackedHeader(int count) {
    putVarInt(groupsOfEight(count) << 1 | 1);
  }

  /** A column that may be NULL begins with its definition levels. These say that no value is. */
  void putAllPresent(int rows) {
    int start = beginLevels();
    putRun(rows, 1, 1);
    endLevels(start);
  }

  /** The levels of values in which NaN stands for NULL. */
  void putPresence(float[] values, int rows) {
    int start = beginLevels();
    putPackedHeader(rows);
    for (int first = 0; first < rows; first += Byte.SIZE) {
      int bits = 0;
      for (int row = first; row < Math.min(rows, first + Byte.SIZE); row++) {
        bits |= (Float.isNaN(values[row]) ? 0 : 1) << (row - first);
      }
      bytes.put((byte) bits);
    }
    endLevels(start);
  }

  static int groupsOfEight(int count) {
    return (count + 7) / 8;
  }

  private int beginLevels() {
    return bytes.putInt(0).position();
  }

  private void endLevels(int start) {
    bytes.putInt(start - Integer.BYTES, bytes.position() - start);
  }

  private void putVarInt(int value) {
    int rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes.put((byte) (rest | 0x80));
    }
    bytes.put((byte) rest);
  }
}
