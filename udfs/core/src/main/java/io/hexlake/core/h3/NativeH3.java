package io.hexlake.core.h3;

import com.uber.h3core.H3Core;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * The one handle on H3's native library. It is static so that it is never serialised with a
 * function, and so loads again after a restore. Callers must pass it valid arguments only.
 */
public final class NativeH3 {
  public static final H3Core H3 = load();

  private NativeH3() {}

  private static H3Core load() {
    try {
      return H3Core.newInstance();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot unpack H3's native library", e);
    }
  }
}
