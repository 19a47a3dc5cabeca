package io.hexlake.queries;

import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;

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
}
