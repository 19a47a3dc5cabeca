package io.hexlake.cache.trino;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.trino.plugin.iceberg.PartitionData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;

/**
 * Finds a table's newest partitions: by their first field of time, or else by when they were last
 * written. Manifests are read newest first, only as far as needed, and each once.
 */
final class NewestPartitions {
  /** As the JSON that a split has. */
  record Partition(String spec, String values) {}

  /** A partition's time in microseconds since 1970, or else its last sequence number. */
  private record Dated(boolean hasTime, long order) implements Comparable<Dated> {
    @Override
    public int compareTo(Dated other) {
      return Comparator.comparing(Dated::hasTime)
          .thenComparingLong(Dated::order)
          .compare(this, other);
    }
  }

  private static final long MICROS_PER_HOUR = 3_600_000_000L;
  private static final int MAX_CACHED_PARTITIONS = 200_000;

  private final Cache<String, Map<Partition, Dated>> byManifest =
      Caffeine.newBuilder()
          .maximumWeight(MAX_CACHED_PARTITIONS)
          .<String, Map<Partition, Dated>>weigher((path, partitions) -> 1 + partitions.size())
          .build();

  Set<Partition> of(Table table, int limit) {
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot == null) {
      return Set.of();
    }
    NavigableMap<Dated, List<ManifestFile>> manifests = new TreeMap<>(Comparator.reverseOrder());
    for (ManifestFile manifest : snapshot.dataManifests(table.io())) {
      Dated bound = upperBound(table.specs().get(manifest.partitionSpecId()), manifest);
      manifests.computeIfAbsent(bound, absent -> new ArrayList<>()).add(manifest);
    }
    Map<Partition, Dated> found = new HashMap<>();
    for (var group : manifests.entrySet()) {
      Dated bound = group.getKey();
      if (found.size() >= limit
          && found.values().stream().filter(dated -> dated.compareTo(bound) > 0).count() >= limit) {
        break;
      }
      for (ManifestFile manifest : group.getValue()) {
        byManifest
            .get(manifest.path(), path -> read(table, manifest))
            .forEach((partition, dated) -> found.merge(partition, dated, NewestPartitions::later));
      }
    }
    return found.keySet().stream()
        .sorted(
            Comparator.<Partition, Dated>comparing(found::get)
                .reversed()
                .thenComparing(Partition::values))
        .limit(limit)
        .collect(Collectors.toSet());
  }

  private static Map<Partition, Dated> read(Table table, ManifestFile manifest) {
    PartitionSpec spec = table.specs().get(manifest.partitionSpecId());
    String specJson = PartitionSpecParser.toJson(spec);
    int field = timeField(spec);
    Map<Partition, Dated> partitions = new HashMap<>();
    try (ManifestReader<DataFile> files = ManifestFiles.read(manifest, table.io(), table.specs())) {
      for (DataFile file : files.select(List.of("partition"))) {
        Dated dated =
            field < 0
                ? new Dated(false, file.dataSequenceNumber())
                : time(spec, field, file.partition().get(field, Number.class));
        partitions.merge(
            new Partition(specJson, PartitionData.toJson(file.partition())),
            dated,
            NewestPartitions::later);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return partitions;
  }

  private static Dated upperBound(PartitionSpec spec, ManifestFile manifest) {
    int field = timeField(spec);
    if (field < 0) {
      return new Dated(false, manifest.sequenceNumber());
    }
    ByteBuffer bound =
        manifest.partitions() == null ? null : manifest.partitions().get(field).upperBound();
    return bound == null
        ? new Dated(true, Long.MAX_VALUE)
        : time(
            spec,
            field,
            Conversions.fromByteBuffer(spec.partitionType().fields().get(field).type(), bound));
  }

  /** Returns -1 if there is none. */
  private static int timeField(PartitionSpec spec) {
    return IntStream.range(0, spec.fields().size())
        .filter(field -> unit(spec, field).matches("year|month|day|hour|date|timestamp(tz)?"))
        .findFirst()
        .orElse(-1);
  }

  private static String unit(PartitionSpec spec, int position) {
    PartitionField field = spec.fields().get(position);
    return field.transform().isIdentity()
        ? String.valueOf(spec.schema().findType(field.sourceId()))
        : field.transform().toString();
  }

  private static Dated time(PartitionSpec spec, int field, Number value) {
    if (value == null) {
      return new Dated(true, Long.MIN_VALUE);
    }
    long count = value.longValue();
    long day = 24 * MICROS_PER_HOUR;
    return new Dated(
        true,
        switch (unit(spec, field)) {
          case "year" -> LocalDate.EPOCH.plusYears(count).toEpochDay() * day;
          case "month" -> LocalDate.EPOCH.plusMonths(count).toEpochDay() * day;
          case "day", "date" -> count * day;
          case "hour" -> count * MICROS_PER_HOUR;
          default -> count;
        });
  }

  private static Dated later(Dated first, Dated second) {
    return first.compareTo(second) >= 0 ? first : second;
  }
}
