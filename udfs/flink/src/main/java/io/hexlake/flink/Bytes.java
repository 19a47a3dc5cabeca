package io.hexlake.flink;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A growing byte array that Flink can keep as an accumulator without falling back to Kryo. The
 * fields are the layout of that state in a savepoint.
 */
public final class Bytes {
  public byte[] buffer = new byte[0];
  public int size;

  /** Grows by the given length, and returns the new part to be filled. */
  ByteBuffer extend(int length) {
    int start = size;
    size = Math.addExact(size, length);
    if (size > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size, 2 * buffer.length));
    }
    return ByteBuffer.wrap(buffer, start, length);
  }

  void appendAll(Iterable<Bytes> others) {
    for (Bytes other : others) {
      extend(other.size).put(other.buffer, 0, other.size);
    }
  }
}
