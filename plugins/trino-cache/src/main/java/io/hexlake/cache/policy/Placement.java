package io.hexlake.cache.policy;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Chooses the workers that should read and cache a file. Thread-safe.
 *
 * <p>A worker stays on the ring for a grace period after it is first missed, so its restart moves
 * no key. A file goes to its first owner that is present. The other owners are offered too only
 * while that one is busy, because each worker that reads a file keeps a copy.
 */
public final class Placement {
  /** A worker is busy if it was lately given this many full splits, and more than its share. */
  static final double BUSY_SPLITS = 4;

  private static final double BUSY_SHARE = 1.25;
  private static final double HALF_LIFE_MILLIS = 2_000;

  private final int replicas;
  private final int virtualNodes;
  private final long graceMillis;
  private final LongSupplier clock;

  private final Map<String, Long> missedAt = new HashMap<>();
  private final Map<String, Double> loads = new HashMap<>();
  private Set<String> present = Set.of();
  private Set<String> members = Set.of();
  private Ring ring = new Ring(Set.of(), 1);
  private long decayedAt;

  /** The clock gives milliseconds, and never goes back. */
  public Placement(int replicas, int virtualNodes, Duration gracePeriod, LongSupplier clock) {
    this.replicas = replicas;
    this.virtualNodes = virtualNodes;
    this.graceMillis = gracePeriod.toMillis();
    this.clock = clock;
    decayedAt = clock.getAsLong();
  }

  /** Takes the ids of the workers that are there now. */
  public synchronized void observe(Set<String> workers) {
    long now = clock.getAsLong();
    present.forEach(worker -> missedAt.put(worker, now));
    missedAt.keySet().removeAll(workers);
    missedAt.values().removeIf(since -> now - since >= graceMillis);
    present = Set.copyOf(workers);
    Set<String> wanted = new HashSet<>(workers);
    wanted.addAll(missedAt.keySet());
    if (!wanted.equals(members)) {
      members = wanted;
      ring = new Ring(members, virtualNodes);
    }
    double remaining = Math.pow(0.5, (now - decayedAt) / HALF_LIFE_MILLIS);
    loads.keySet().retainAll(workers);
    loads.replaceAll((worker, load) -> load * remaining);
    decayedAt = now;
  }

  /**
   * Returns no worker if all of the key's owners are away.
   *
   * @param weight how much work it is, where a full split is 1
   */
  public synchronized List<String> place(String key, double weight) {
    List<String> owners = ring.owners(key, replicas).stream().filter(present::contains).toList();
    List<String> chosen = owners.isEmpty() || isBusy(owners.get(0)) ? owners : owners.subList(0, 1);
    chosen.forEach(worker -> loads.merge(worker, weight / chosen.size(), Double::sum));
    return chosen;
  }

  private boolean isBusy(String worker) {
    double load = loads.getOrDefault(worker, 0.0);
    double total = loads.values().stream().mapToDouble(each -> each).sum();
    return load >= BUSY_SPLITS && load > BUSY_SHARE * total / present.size();
  }
}
