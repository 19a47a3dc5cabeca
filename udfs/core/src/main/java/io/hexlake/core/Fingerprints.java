package io.hexlake.core;

/**
 * Hashes the parts of an event that features depend on. The sum over a window's events is an
 * order-free digest, which tells whether stored features still match the stored events.
 */
public final class Fingerprints {
  private Fingerprints() {}

  /** Returns a positive number. The actor may be null. */
  public static int of(long epochMicros, long cell, byte[] product, byte[] actor) {
    long hash = mix(mix(epochMicros) + cell);
    hash = mix(fold(hash, product));
    if (actor != null) {
      hash = mix(fold(hash, actor));
    }
    return positive(hash);
  }

  /** A fingerprint that also covers some values. It stays the same if all of them are null. */
  public static int with(int fingerprint, Long... values) {
    int covering = fingerprint;
    for (int index = 0; index < values.length; index++) {
      if (values[index] != null) {
        covering = positive(mix(mix(((long) index << 32) + covering) + values[index]));
      }
    }
    return covering;
  }

  private static int positive(long hash) {
    return Math.floorMod(hash, Integer.MAX_VALUE) + 1;
  }

  /** FNV-1a, continued from the given state. */
  private static long fold(long state, byte[] bytes) {
    long hash = state;
    for (byte value : bytes) {
      hash = (hash ^ (value & 0xff)) * 0x100000001b3L;
    }
    return hash;
  }

  /** The SplitMix64 finaliser. */
  private static long mix(long value) {
    long bits = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
