package io.hexlake.records;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place within a message that is read, or that leads to one. */
public final class Field {
  /** Stands for every other place. */
  public static final Field UNREAD = new Field();

  private static final Pattern STEP_END = Pattern.compile("\\.|\\[\\d{1,9}]|\\z");
  private static final Pattern INDEX = Pattern.compile("\\[(\\d{1,9})]");

  private final Map<String, Field> byName = new HashMap<>();
  private final List<Integer> measures = new ArrayList<>();
  private Part part;

  private Field() {}

  /** The message as a whole. Measures may share a path with any part. */
  static Field root(Reading reading) {
    Map<String, Field> fields = new HashMap<>(Map.of("", new Field()));
    Map<Part, String> paths = new HashMap<>(reading.paths());
    paths.values().removeIf(String::isEmpty);
    String point = paths.get(Part.POINT);
    if (point != null) {
      paths.keySet().removeAll(List.of(Part.LAT, Part.LNG));
      for (String array : List.of(point, point + ".coordinates")) {
        assign(fields, array + "[0]", Part.FIRST_OF_POINT);
        assign(fields, array + "[1]", Part.SECOND_OF_POINT);
        assign(fields, array + "[4]", Part.FIFTH_OF_POINT);
      }
    }
    paths.forEach((part, path) -> assign(fields, path, part));
    for (int index = 0; index < reading.measures().size(); index++) {
      String path = reading.measures().get(index).path();
      if (!path.isEmpty()) {
        add(fields, path).measures.add(index);
      }
    }
    return fields.get("");
  }

  private static void assign(Map<String, Field> fields, String path, Part part) {
    Field field = add(fields, path);
    if (field.part != null) {
      throw new IllegalArgumentException("Two fields have the path '%s'".formatted(path));
    }
    field.part = part;
  }

  /** A name may hold dots itself, so each step leads to all later ones. */
  private static Field add(Map<String, Field> fields, String path) {
    List<Integer> ends = STEP_END.matcher(path).results().map(MatchResult::start).toList();
    List<Integer> starts = new ArrayList<>(List.of(0));
    Field field = null;
    for (int end : ends) {
      field = fields.computeIfAbsent(key(path, end), absent -> new Field());
      for (int start : starts) {
        String name =
            path.substring(start > 0 && path.charAt(start) == '.' ? start + 1 : start, end);
        Field parent = fields.get(key(path, start));
        Matcher index = INDEX.matcher(name);
        parent.byName.put(index.matches() ? index.group(1) : name, field);
      }
      starts.add(end);
    }
    return field;
  }

  /** The same for {@code a[0]} and {@code a.0}. */
  private static String key(String path, int end) {
    return INDEX.matcher(path.substring(0, end)).replaceAll(".$1");
  }

  public Field named(String name) {
    return byName.getOrDefault(name, UNREAD);
  }

  public Field member(int index) {
    return byName.isEmpty() ? UNREAD : named(Integer.toString(index));
  }

  /** Null where only measures read it, or nothing does. */
  Part part() {
    return part;
  }

  /** The positions of those that read it. */
  List<Integer> measures() {
    return measures;
  }

  public boolean isRead() {
    return part != null || !measures.isEmpty();
  }

  /** Whether it is needed as a floating-point number, and never as the text that was written. */
  public boolean isCoordinate() {
    return measures.isEmpty()
        && (part == Part.LAT
            || part == Part.LNG
            || part == Part.FIRST_OF_POINT
            || part == Part.SECOND_OF_POINT);
  }
}
