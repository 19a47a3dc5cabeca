package io.hexlake.core.tile;

import static io.hexlake.core.Arguments.checkRange;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The columns to compute, and the sums that they need.
 *
 * <p>The kernel sums several quantities: the counts, and for each measure its values and how many
 * there are. Each quantity has one layer for each window.
 */
public final class FeatureSet {
  public static final int MAX_RING = 60;
  public static final int MAX_WINDOW_MINUTES = 1440;
  public static final int MAX_LIST_LENGTH = 32;
  public static final int MAX_DECIMALS = 9;

  /** The quantity of the counts themselves. */
  static final int COUNTS = 0;

  private final List<Column> columns;
  private final Map<String, Integer> decimalsByMeasure;
  private final int[] rings;
  private final int[] windows;
  private final int[] firstWindowByAge = new int[MAX_WINDOW_MINUTES + 1];

  /**
   * The rate of each ring and window, ordered by ring and then by window. Takes two ascending lists
   * of whole numbers, such as "0,1,2" and "1,2,4".
   */
  public FeatureSet(String rings, String windows) {
    this(
        rates(parse("ring", rings, 0, MAX_RING), parse("window", windows, 1, MAX_WINDOW_MINUTES)),
        Map.of());
  }

  private FeatureSet(List<Column> columns, Map<String, Integer> decimalsByMeasure) {
    this.columns = columns;
    this.decimalsByMeasure = decimalsByMeasure;
    rings = columns.stream().mapToInt(Column::ring).distinct().sorted().toArray();
    windows = columns.stream().mapToInt(Column::window).distinct().sorted().toArray();
    Arrays.setAll(firstWindowByAge, age -> firstAtLeast(windows, age));
    for (Column column : columns) {
      if (column.measure() != null && !decimalsByMeasure.containsKey(column.measure())) {
        throw new IllegalArgumentException(
            "Invalid column '%s': its measure must be one of %s"
                .formatted(column.name(), decimalsByMeasure.keySet()));
      }
    }
  }

  /**
   * Takes the columns' names, such as "ring0_5min,fare_mean_ring0_5min", and each measure with its
   * decimals, such as "fare:2,paid:0". The measures may be empty.
   */
  public static FeatureSet ofColumns(String names, String measures) {
    Map<String, Integer> decimals = new LinkedHashMap<>();
    for (String measure : measures.isBlank() ? new String[0] : measures.split(",", -1)) {
      String[] parts = measure.strip().split(":", -1);
      if (parts.length != 2 || !parts[1].matches("[0-9]{1,9}")) {
        throw new IllegalArgumentException(
            "Invalid measure '%s': must be a name and decimals, as in fare:2".formatted(measure));
      }
      decimals.put(parts[0], checkRange("decimals", Long.parseLong(parts[1]), 0, MAX_DECIMALS));
    }
    List<Column> columns =
        Arrays.stream(names.split(",", -1)).map(name -> Column.named(name.strip())).toList();
    return new FeatureSet(columns, decimals);
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** Of the columns that are in a list such as "ring0_5min,ring1_5min,". Others are ignored. */
  public int[] positionsOf(String list) {
    List<String> names = names();
    return Arrays.stream(list.split(",")).mapToInt(names::indexOf).filter(n -> n >= 0).toArray();
  }

  public int size() {
    return columns.size();
  }

  /** Only a mean can be without a value. */
  public boolean isMean(int position) {
    return columns.get(position).statistic() == Column.Statistic.MEAN;
  }

  public int measureCount() {
    return decimalsByMeasure.size();
  }

  public List<String> measures() {
    return List.copyOf(decimalsByMeasure.keySet());
  }

  public int longestWindow() {
    return windows[windows.length - 1];
  }

  List<Column> columns() {
    return columns;
  }

  int measureIndex(String measure) {
    return measures().indexOf(measure);
  }

  /** How many of a measure's units make one. */
  long scale(String measure) {
    return (long) Math.pow(10, decimalsByMeasure.get(measure));
  }

  /** The quantity of a measure's values. The next one is their number. */
  static int valuesOf(int measureIndex) {
    return 1 + 2 * measureIndex;
  }

  int layerCount() {
    return (1 + 2 * measureCount()) * windows.length;
  }

  int layer(int quantity, int windowIndex) {
    return quantity * windows.length + windowIndex;
  }

  int ringCount() {
    return rings.length;
  }

  int ring(int index) {
    return rings[index];
  }

  /** The largest ring: how far a count reaches. */
  public int reach() {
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

  private static List<Column> rates(int[] rings, int[] windows) {
    List<Column> columns = new ArrayList<>();
    for (int ring : rings) {
      for (int window : windows) {
        columns.add(Column.named("ring" + ring + "_" + window + "min"));
      }
    }
    return columns;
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
