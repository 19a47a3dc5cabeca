import io.hexlake.cache.policy.Placement;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Prints the shares of keys that move: on a join, on a join under modulo hashing, on a restart. */
public class RingMoves {
  private static final List<String> KEYS =
      IntStream.range(0, 100_000).mapToObj(number -> "s3://lake/" + number + ".parquet").toList();
  private static final Placement PLACEMENT = new Placement(2, 1000, Duration.ofMinutes(10), () -> 0);

  public static void main(String[] arguments) {
    Set<String> workers = new HashSet<>();
    IntStream.rangeClosed(1, 9).forEach(number -> workers.add("trino-worker-" + number));
    List<List<String>> ofNine = place(workers);
    workers.add("trino-worker-10");
    List<List<String>> ofTen = place(workers);
    workers.remove("trino-worker-3");
    List<List<String>> meanwhile = place(workers);
    workers.add("trino-worker-3");
    List<List<String>> afterwards = place(workers);

    System.out.println(share(key -> !ofNine.get(key).equals(ofTen.get(key))));
    System.out.println(
        share(key -> Math.floorMod(hash(key), 9) != Math.floorMod(hash(key), 10)));
    // The absent worker's own keys go to their replicas until it is back.
    System.out.println(
        share(
            key ->
                !afterwards.get(key).equals(ofTen.get(key))
                    || (!meanwhile.get(key).equals(ofTen.get(key))
                        && !ofTen.get(key).contains("trino-worker-3"))));
  }

  private static List<List<String>> place(Set<String> workers) {
    PLACEMENT.observe(workers);
    return KEYS.stream().map(key -> PLACEMENT.place(key, 0)).toList();
  }

  private static int hash(int key) {
    return KEYS.get(key).hashCode();
  }

  private static double share(java.util.function.IntPredicate moved) {
    return (double) IntStream.range(0, KEYS.size()).filter(moved).count() / KEYS.size();
  }
}
