package io.hexlake.queries;

import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;

/** gateway-config/short-query/ says what each is for. */
public final class QueryOptions {
  public static final ConfigOption<Integer> QUEUE_LENGTH =
      ConfigOptions.key("hexlake.query.queue-length").intType().defaultValue(100);
  public static final ConfigOption<Duration> TIMEOUT =
      ConfigOptions.key("hexlake.query.timeout").durationType().defaultValue(Duration.ofMinutes(5));
  public static final ConfigOption<Duration> ABANDONED_AFTER =
      ConfigOptions.key("hexlake.query.abandoned-after")
          .durationType()
          .defaultValue(Duration.ofMinutes(1));
  public static final ConfigOption<Long> SMALL_ROWS =
      ConfigOptions.key("hexlake.query.small-rows").longType().defaultValue(200_000L);
  public static final ConfigOption<List<String>> SESSION_STATEMENTS =
      ConfigOptions.key("hexlake.session.statements").stringType().asList().defaultValues();

  private QueryOptions() {}

  /** Flink's SET takes any name and value. A bad one must fail its query before it is queued. */
  static void check(Configuration configuration) {
    List<ConfigOption<?>> options = List.of(QUEUE_LENGTH, TIMEOUT, ABANDONED_AFTER, SMALL_ROWS);
    options.forEach(configuration::get);
    List<String> known = options.stream().map(ConfigOption::key).toList();
    for (String name : configuration.keySet()) {
      if (name.startsWith("hexlake.query.") && !known.contains(name)) {
        throw new IllegalArgumentException(
            "'%s' is none of %s. RESET it.".formatted(name, String.join(", ", known)));
      }
    }
  }
}
