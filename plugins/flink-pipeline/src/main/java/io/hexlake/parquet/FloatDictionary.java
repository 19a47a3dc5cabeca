package io.hexlake.parquet;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Numbers the distinct values of a column. A feature is mostly a small whole sum times a constant,
 * so there are few, and the table stays in the processor's cache.
 */
final class FloatDictionary {
  private static final int MOST_ENTRIES = 1 << 15;
  private static final int GOLDEN_RATIO = 0x9e3779b9;

  /** An entry's number plus one, or zero in a free slot. At most half are taken. */
  private final char[] slots = new char[2 * MOST_ENTRIES];

  private final int[] entries = new int[MOST_ENTRIES];
  private char[] indexes = new char[0];
  private int size;
  private int count;

  /** False if more than a third of the values differ, so that a dictionary would not pay. */
  boolean fill(float[] values, int length) {
    int limit = Math.min(MOST_ENTRIES, length / 3);
    if (limit == 0) {
      return false;
    }
    int shift = Integer.numberOfLeadingZeros(2 * limit - 1);
    int mask = -1 >>> shift;
    Arrays.fill(slots, 0, mask + 1, (char) 0);
    if (indexes.length < values.length + Page.GROUP) {
      indexes = new char[values.length + Page.GROUP];
    }
    int found = 0;
    for (int row = 0; row < length; row++) {
      int bits = Float.floatToRawIntBits(values[row]);
      int slot = (bits * GOLDEN_RATIO) >>> shift;
      int index = slots[slot] - 1;
      while (index >= 0 && entries[index] != bits) {
        slot = (slot + 1) & mask;
        index = slots[slot] - 1;
      }
      if (index < 0) {
        if (found == limit) {
          return false;
        }
        index = found++;
        entries[index] = bits;
        slots[slot] = (char) found;
      }
      indexes[row] = (char) index;
    }
    size = found;
    count = length;
    return true;
  }

  int size() {
    return size;
  }

  void putEntries(Page page) {
    ByteBuffer bytes = page.begin(size * Float.BYTES);
    bytes.asIntBuffer().put(entries, 0, size);
    bytes.position(size * Float.BYTES);
  }

  void putIndexes(Page page) {
    page.putIndexes(indexes, count, size);
  }
}
