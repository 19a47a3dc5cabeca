package io.hexlake.core.h3;

import java.util.Arrays;

/**
 * Reads the hierarchy from a valid cell's bits, with no native call. A cell holds its resolution in
 * bits 52 to 55 and one three-bit digit per level below that; unused digits are all ones.
 */
public final class CellBits {
  private static final int RESOLUTION_SHIFT = 52;
  private static final long RESOLUTION_MASK = 0xfL << RESOLUTION_SHIFT;
  private static final int DIGIT_BITS = 3;
  private static final long LOWEST_DIGIT_BITS = 0111111111111111L;
  private static final int CELL_MODE = 0x08;
  private static final int BASE_CELL_SHIFT = 45;
  private static final int BASE_CELLS = 122;
  private static final int[] PENTAGON_BASE_CELLS = {
    4, 14, 24, 38, 49, 58, 63, 72, 83, 97, 107, 117
  };

  private CellBits() {}

  /** What H3's {@code isValidCell} says. This one takes any number. */
  public static boolean isValid(long cell) {
    int baseCell = (int) (cell >>> BASE_CELL_SHIFT) & 0x7f;
    long unused = unusedMask(resolution(cell));
    long digits = cell & unusedMask(0) & ~unused;
    boolean hasSeven = (digits & digits >>> 1 & digits >>> 2 & LOWEST_DIGIT_BITS) != 0;
    if (cell >>> 56 != CELL_MODE || baseCell >= BASE_CELLS || (~cell & unused) != 0 || hasSeven) {
      return false;
    }
    // Below a pentagon, the first digit that is not 0 cannot be 1.
    boolean leadsWithOne = (Long.highestOneBit(digits) & LOWEST_DIGIT_BITS) != 0;
    return !(leadsWithOne && Arrays.binarySearch(PENTAGON_BASE_CELLS, baseCell) >= 0);
  }

  public static int resolution(long cell) {
    return (int) ((cell & RESOLUTION_MASK) >>> RESOLUTION_SHIFT);
  }

  /** The number of low bits that cells of this resolution leave unused. */
  public static int unusedBits(int resolution) {
    return DIGIT_BITS * (Cells.MAX_RESOLUTION - resolution);
  }

  public static long parent(long cell, int resolution) {
    return withResolution(cell, resolution) | unusedMask(resolution);
  }

  public static long centerChild(long cell, int resolution) {
    long digitsCleared = cell & ~unusedMask(resolution(cell));
    return withResolution(digitsCleared, resolution) | unusedMask(resolution);
  }

  /** The cell's digits below the given coarser resolution. */
  public static int digitsBelow(long cell, int resolution) {
    return (int) ((cell & unusedMask(resolution)) >>> unusedBits(resolution(cell)));
  }

  /** The inverse of {@link #digitsBelow}, given the centre child, whose digits there are zero. */
  public static long withDigits(long centerChild, int digits) {
    return centerChild | ((long) digits << unusedBits(resolution(centerChild)));
  }

  private static long unusedMask(int resolution) {
    return (1L << unusedBits(resolution)) - 1;
  }

  private static long withResolution(long cell, int resolution) {
    return (cell & ~RESOLUTION_MASK) | ((long) resolution << RESOLUTION_SHIFT);
  }
}
