package io.hexlake.core.tile;

/**
 * A vector on H3's local IJ grid, whose two axes are 120 degrees apart. Read as the complex number
 * i + j * exp(2 pi i / 3), the six steps to a neighbour have length one, and multiplying by one of
 * them turns a vector by a multiple of 60 degrees.
 */
record Offset(int i, int j) {
  static final Offset ZERO = new Offset(0, 0);
  static final Offset ALONG_I = new Offset(1, 0);

  Offset plus(Offset other) {
    return new Offset(i + other.i, j + other.j);
  }

  Offset minus(Offset other) {
    return new Offset(i - other.i, j - other.j);
  }

  /** Turns this vector as far as the given step is turned from the I axis. */
  Offset turnedBy(Offset step) {
    return new Offset(i * step.i - j * step.j, i * step.j + j * step.i - j * step.j);
  }

  /** The inverse of {@link #turnedBy}. */
  Offset turnedBackBy(Offset step) {
    return turnedBy(new Offset(step.i - step.j, -step.j));
  }

  int steps() {
    return Math.max(Math.max(Math.abs(i), Math.abs(j)), Math.abs(i - j));
  }
}
