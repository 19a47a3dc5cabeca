package io.hexlake.core.tile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class PackWindowsTest {
  private static final long CELL = 0x8928308280fffffL;

  private static byte[] packOf(long... minutes) {
    CountPacker packer = new CountPacker();
    for (long minute : minutes) {
      packer.add(minute, CELL, 300, -minute);
    }
    return packer.pack();
  }

  @Test
  void aWindowHoldsTheMinutesBeforeItsEndHoweverThePackWasJoined() {
    ByteArrayOutputStream joined = new ByteArrayOutputStream();
    joined.writeBytes(packOf(104, 105));
    joined.writeBytes(packOf(100, 101, 103));
    PackWindows windows = new PackWindows(joined.toByteArray());
    assertThat(windows.window(105, 4)).isEqualTo(packOf(101, 103, 104));
    assertThat(windows.window(103, 1)).isEmpty();
  }
}
