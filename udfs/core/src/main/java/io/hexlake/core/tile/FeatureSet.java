package io.hexlake.core.tile;

import static io.hexlake.core.Arguments.checkRange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rings and windows to compute. Features are ordered by ring, then by window. */
public final class FeatureSet {
  public static final int MAX_RING = 60;
  public static final int MAX_WINDOW_MINUTES = 1440;
  public static final int MAX_LIST_LENGTH = 32;

  private final int[] rings;
  private final int[] windows;
  private final int[] firstWindowByAge = new int[MAX_WINDOW_MINUTES + 1];

  /** Takes two ascending lists of whole numbers, such as "0,1,2" and "1,2,4". */
  public FeatureSet(String rings, String windows) {
    this.rings = parse("ring", rings, 0, MAX_RING);
    this.windows = parse("window", windows, 1, MAX_WINDOW_MINUTES);
    Arrays.setAll(firstWindowByAge, age -> firstAtLeast(this.windows, age));
  }

  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (int ring : rings) {
      for (int window : windows) {
        names.add("ring" + ring + "_" + window + "min");
      }
    }
    return names;
  }

  public int size() {
    return rings.length * windows.length;
  }

  int ringCount() {
    return rings.length;
  }

  int ring(int index) {
    return rings[index];
  }

  /** The largest ring: how far a count reaches. */
  int reach() {
    return rings[rings.length - 1];
  }

  int windowCount() {
    return windows.length;
  }

  int window(int index) {
    return windows[index];
  }

  /** The index of the smallest ring that holds a cell at this distance. */
  int firstRing(int distance) {
    return firstAtLeast(rings, distance);
  }

  /**
   * The index of the shortest window that holds a minute which began this many minutes before the
   * window's end, or the number of windows if none does.
   */
  int firstWindow(long age) {
    return age < 1 || age > MAX_WINDOW_MINUTES ? windows.length : firstWindowByAge[(int) age];
  }

  private static int firstAtLeast(int[] ascending, int value) {
    int index = Arrays.binarySearch(ascending, value);
    return index >= 0 ? index : -index - 1;
  }

  private static int[] parse(String name, String list, int smallest, int largest) {
    String[] parts = list.split(",", -1);
    int[] values = new int[checkRange("number of " + name + "s", parts.length, 1, MAX_LIST_LENGTH)];
    for (int index = 0; index < parts.length; index++) {
      String part = parts[index].strip();
      if (!part.matches("-?[0-9]{1,18}")) {
        throw new IllegalArgumentException(
            "Invalid %ss '%s': must be whole numbers between commas".formatted(name, list));
      }
      values[index] = checkRange(name, Long.parseLong(part), smallest, largest);
      if (index > 0 && values[index] <= values[index - 1]) {
        throw new IllegalArgumentException("Invalid %ss '%s': must ascend".formatted(name, list));
      }
    }
    return values;
  }
}
