package io.hexlake.core;

/** Checks on the parameters of SQL functions. */
public final class Arguments {
  private Arguments() {}

  /** Returns the value, or throws with the value and the allowed range, which is inclusive. */
  public static int checkRange(String name, long value, int smallest, int largest) {
    if (value < smallest || value > largest) {
      throw new IllegalArgumentException(
          "Invalid %s %d: must be from %d to %d".formatted(name, value, smallest, largest));
    }
    return (int) value;
  }
}
