package io.hexlake.flink.kafka;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.hexlake.formats.Format;
import io.hexlake.formats.Outage;
import io.hexlake.formats.Registry;
import io.hexlake.records.EventTimes;
import io.hexlake.records.Measure;
import io.hexlake.records.Part;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * The connector {@code hexlake-kafka}: one topic of events, with the columns of {@link RecordRows}.
 *
 * <p>Flink's own Kafka table cannot tell a backlog from silence, moves time only on records, and
 * forgets its watermark in a restore, while the windows remember theirs. The tasks of this one tell
 * each other how far their partitions are, so each can say exactly when a minute is closed and
 * which events are late.
 */
public final class TopicTableFactory implements DynamicTableSourceFactory {
  private enum Clock {
    WALL,
    DATA
  }

  /** Options with this prefix go to the Kafka clients. */
  private static final String PROPERTIES = "properties.";

  /** A measure's column has the options measure.COLUMN.field and measure.COLUMN.equals. */
  private static final String MEASURE = "measure.";

  private static final ConfigOption<String> TOPIC = key("topic").stringType().noDefaultValue();

  /** As 32 hexadecimal digits. The reader fails on a topic with another id. Empty takes any. */
  private static final ConfigOption<String> TOPIC_ID = text("topic-id", "");

  /** Counts the topics that have had this name. From 2 on, it is a part of each row's source. */
  private static final ConfigOption<Integer> GENERATION =
      key("topic-generation").intType().defaultValue(1);

  private static final ConfigOption<String> TIME = text("field.time", "event_time");
  private static final ConfigOption<String> LAT = text("field.lat", "lat");
  private static final ConfigOption<String> LNG = text("field.lng", "lng");
  private static final ConfigOption<String> ACTOR = text("field.actor", "actor_id");
  private static final ConfigOption<String> PRODUCT = text("field.product", "product");
  private static final ConfigOption<String> POINT = text("field.point", "");
  private static final ConfigOption<String> POINT_ORDER = text("point-order", "lng-lat");
  private static final ConfigOption<String> ZONE = text("timezone", "UTC");
  private static final ConfigOption<String> DATE_ORDER = text("date-order", "");

  private static final ConfigOption<Format.Kind> FORMAT =
      key("record-format").enumType(Format.Kind.class).defaultValue(Format.Kind.JSON);
  private static final ConfigOption<String> DESCRIPTOR_SET = text("protobuf.descriptor-set", "");
  private static final ConfigOption<String> MESSAGE = text("protobuf.message", "");
  private static final ConfigOption<String> REGISTRY = text("registry.url", "");
  private static final ConfigOption<String> REGISTRY_USER = text("registry.user", "");
  private static final ConfigOption<String> AUTHORITIES = text("registry.authorities", "");
  private static final ConfigOption<String> CERTIFICATE = text("registry.certificate", "");

  /** The consumer group that is shown each checkpoint's offsets, or empty. None is ever read. */
  private static final ConfigOption<String> GROUP = text("group", "");

  /** How long an open transaction may keep minutes from closing. */
  private static final ConfigOption<Duration> TRANSACTION_WAIT =
      key("transaction-wait").durationType().defaultValue(Duration.ofSeconds(90));

  private static final ConfigOption<Clock> CLOCK =
      key("clock").enumType(Clock.class).defaultValue(Clock.WALL);
  private static final ConfigOption<Duration> LATENESS = fiveSeconds("allowed-lateness");
  private static final ConfigOption<Duration> IDLE_TIME = fiveSeconds("idle-time");

  /** As "partition:offset,...", for partitions that have no state. */
  private static final ConfigOption<String> START_OFFSETS = text("start-offsets", "");

  /** Milliseconds since 1970. Minutes that end by then are closed from the start. */
  private static final ConfigOption<Long> CLOSED_BEFORE =
      key("closed-before").longType().defaultValue(0L);

  /** The folder that {@link StoredEvents} reads before the topic, or empty. */
  private static final ConfigOption<String> STORED_EVENTS = text("stored-events", "");

  @Override
  public String factoryIdentifier() {
    return "hexlake-kafka";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(TOPIC);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(
        FactoryUtil.SOURCE_PARALLELISM,
        TOPIC_ID,
        GENERATION,
        TIME,
        LAT,
        LNG,
        ACTOR,
        PRODUCT,
        POINT,
        POINT_ORDER,
        ZONE,
        DATE_ORDER,
        FORMAT,
        DESCRIPTOR_SET,
        MESSAGE,
        REGISTRY,
        REGISTRY_USER,
        AUTHORITIES,
        CERTIFICATE,
        GROUP,
        TRANSACTION_WAIT,
        CLOCK,
        LATENESS,
        IDLE_TIME,
        START_OFFSETS,
        CLOSED_BEFORE,
        STORED_EVENTS);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    FactoryUtil.TableFactoryHelper helper = FactoryUtil.createTableFactoryHelper(this, context);
    helper.validateExcept(PROPERTIES, MEASURE);
    Map<String, String> written = context.getCatalogTable().getOptions();
    ReadableConfig table = helper.getOptions();
    TopicOptions options =
        new TopicOptions(
            table.get(TOPIC),
            table.get(TOPIC_ID),
            table.get(GENERATION),
            clientProperties(written),
            table.get(GROUP),
            format(table),
            reading(
                table,
                measures(RecordRows.measureColumns(context.getPhysicalRowDataType()), written)),
            table.get(CLOCK) == Clock.WALL,
            table.get(LATENESS).toMillis(),
            table.get(IDLE_TIME).toMillis(),
            table.get(TRANSACTION_WAIT).toMillis(),
            context.getConfiguration().get(PipelineOptions.AUTO_WATERMARK_INTERVAL).toMillis(),
            offsets(table.get(START_OFFSETS)),
            table.get(CLOSED_BEFORE),
            table.get(STORED_EVENTS));
    // Refuses bad paths and descriptors now, not in a running job.
    RecordParser unused = options.format().parser(options.reading(), new Outage());
    return new TopicTable(options, table.get(FactoryUtil.SOURCE_PARALLELISM));
  }

  private static Format format(ReadableConfig table) {
    Registry.Options registry =
        new Registry.Options(
            table.get(REGISTRY),
            table.get(REGISTRY_USER),
            table.get(AUTHORITIES),
            table.get(CERTIFICATE));
    return new Format(table.get(FORMAT), registry, table.get(DESCRIPTOR_SET), table.get(MESSAGE));
  }

  private static Reading reading(ReadableConfig table, List<Measure> measures) {
    return new Reading(
        Map.of(
            Part.TIME, table.get(TIME),
            Part.LAT, table.get(LAT),
            Part.LNG, table.get(LNG),
            Part.POINT, table.get(POINT),
            Part.ACTOR, table.get(ACTOR),
            Part.PRODUCT, table.get(PRODUCT)),
        table.get(POINT_ORDER).equals("lat-lng"),
        new EventTimes(ZoneId.of(table.get(ZONE)), table.get(DATE_ORDER)),
        measures);
  }

  private static List<Measure> measures(
      Map<String, Integer> decimalsByColumn, Map<String, String> options) {
    List<Measure> measures = new ArrayList<>();
    decimalsByColumn.forEach(
        (column, decimals) ->
            measures.add(
                new Measure(
                    column,
                    options.getOrDefault(MEASURE + column + ".field", ""),
                    decimals,
                    options.getOrDefault(MEASURE + column + ".equals", ""))));
    return measures;
  }

  private static Map<String, String> clientProperties(Map<String, String> options) {
    Map<String, String> properties = new HashMap<>();
    options.forEach(
        (name, value) -> {
          if (name.startsWith(PROPERTIES)) {
            properties.put(name.substring(PROPERTIES.length()), value);
          }
        });
    return properties;
  }

  private static Map<Integer, Long> offsets(String list) {
    Map<Integer, Long> offsets = new HashMap<>();
    for (String entry : list.isBlank() ? new String[0] : list.split(",", -1)) {
      String[] parts = entry.strip().split(":", 2);
      offsets.put(Integer.valueOf(parts[0]), Long.valueOf(parts[parts.length - 1]));
    }
    return offsets;
  }

  private static ConfigOption<String> text(String name, String byDefault) {
    return key(name).stringType().defaultValue(byDefault);
  }

  private static ConfigOption<Duration> fiveSeconds(String name) {
    return key(name).durationType().defaultValue(Duration.ofSeconds(5));
  }
}
