package io.hexlake.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The bytes of one Parquet page, before compression. Levels and dictionary indexes are written in
 * the runs of Parquet's hybrid encoding.
 */
final class Page {
  /** Packed values come in groups of this many. */
  static final int GROUP = 8;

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

  /**
   * Indexes into a dictionary of this size, from an array with room for one more group. They take
   * whole bytes, which are quicker to write and which zstd compresses better.
   */
  void putIndexes(char[] indexes, int count, int size) {
    int width = size <= 1 << Byte.SIZE ? Byte.SIZE : Character.SIZE;
    bytes.put((byte) width);
    if (size == 1) {
      putRun(count, 0, width);
      return;
    }
    putPackedHeader(count);
    int padded = GROUP * groupsOfEight(count);
    Arrays.fill(indexes, count, padded, (char) 0);
    int start = bytes.position();
    if (width == Byte.SIZE) {
      byte[] array = bytes.array();
      for (int row = 0; row < padded; row++) {
        array[start + row] = (byte) indexes[row];
      }
    } else {
      bytes.asCharBuffer().put(indexes, 0, padded);
    }
    bytes.position(start + padded * width / Byte.SIZE);
  }

  /** One value, so many times. */
  private void putRun(int count, int value, int width) {
    putVarInt(count << 1);
    for (int shift = 0; shift < width; shift += Byte.SIZE) {
      bytes.put((byte) (value >>> shift));
    }
  }

  /** So many packed values follow, filled up to a multiple of eight. */
  private void putPackedHeader(int count) {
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
