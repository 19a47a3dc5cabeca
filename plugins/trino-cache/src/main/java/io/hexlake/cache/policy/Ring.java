package io.hexlake.cache.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Consistent hashing. A key's owners depend on the ids of the members and on nothing else. */
public final class Ring {
  private final NavigableMap<Long, String> points = new TreeMap<>();
  private final int size;

  public Ring(Set<String> members, int virtualNodes) {
    size = members.size();
    for (String member : new TreeSet<>(members)) {
      for (int number = 0; number < virtualNodes; number++) {
        points.put(hash(number + " " + member), member);
      }
    }
  }

  /** The first members met clockwise from the key, or all if there are no more. */
  public List<String> owners(String key, int count) {
    Set<String> owners = new LinkedHashSet<>();
    long at = hash(key);
    while (owners.size() < Math.min(count, size)) {
      Map.Entry<Long, String> next = points.higherEntry(at);
      Map.Entry<Long, String> point = next == null ? points.firstEntry() : next;
      owners.add(point.getValue());
      at = point.getKey();
    }
    return List.copyOf(owners);
  }

  private static long hash(String text) {
    return Hashing.murmur3_128().hashString(text, UTF_8).asLong();
  }
}
