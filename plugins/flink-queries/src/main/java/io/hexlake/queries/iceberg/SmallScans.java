package io.hexlake.queries.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.ManifestEvaluator;
import org.apache.iceberg.expressions.Projections;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.flink.source.ScanContext;
import org.apache.iceberg.shaded.com.github.benmanes.caffeine.cache.Cache;
import org.apache.iceberg.shaded.com.github.benmanes.caffeine.cache.Caffeine;

/**
 * Finds the files of a scan that reads few rows. A stream adds a manifest with each commit, and
 * Iceberg parses them all for each query. Here each is parsed once, since none ever changes.
 */
final class SmallScans {
  /** A file's entry takes about two kilobytes. */
  private static final int MOST_FILES_KEPT = 20_000;

  private final Cache<String, List<DataFile>> filesByManifest =
      Caffeine.newBuilder()
          .maximumWeight(MOST_FILES_KEPT)
          .<String, List<DataFile>>weigher((path, files) -> 1 + files.size())
          .build();

  /** Empty if the files have more rows, or if it is no plain scan of the newest commit. */
  Optional<List<FileScanTask>> plan(Table table, ScanContext scan, long mostRows) {
    if (!(table instanceof BaseTable) || !isOfNewestCommit(scan)) {
      return Optional.empty();
    }
    Snapshot commit = table.currentSnapshot();
    if (commit == null) {
      return Optional.of(List.of());
    }
    List<Expression> filters = Objects.requireNonNullElse(scan.filters(), List.of());
    var filter =
        new Filter(
            table,
            filters.stream().reduce(Expressions.alwaysTrue(), Expressions::and),
            scan.caseSensitive());
    if (commit.deleteManifests(table.io()).stream().anyMatch(filter::mayMatch)) {
      return Optional.empty();
    }
    List<FileScanTask> tasks = new ArrayList<>();
    for (ManifestFile manifest : commit.dataManifests(table.io())) {
      if (filter.mayMatch(manifest)) {
        tasks.addAll(filter.tasks(manifest, filesOf(manifest, table)));
        if (rowsOf(tasks) > mostRows) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(tasks);
  }

  static long rowsOf(List<FileScanTask> tasks) {
    return tasks.stream().mapToLong(task -> task.file().recordCount()).sum();
  }

  private static boolean isOfNewestCommit(ScanContext scan) {
    return !scan.isStreaming()
        && Stream.of(
                scan.snapshotId(),
                scan.asOfTimestamp(),
                scan.branch(),
                scan.tag(),
                scan.startSnapshotId(),
                scan.endSnapshotId(),
                scan.startTag(),
                scan.endTag(),
                scan.watermarkColumn())
            .allMatch(Objects::isNull);
  }

  private List<DataFile> filesOf(ManifestFile manifest, Table table) {
    return filesByManifest.get(
        manifest.path(),
        path -> {
          try (var entries = ManifestFiles.read(manifest, table.io(), table.specs())) {
            List<DataFile> files = new ArrayList<>();
            entries.forEach(files::add);
            return files;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** Rules out the same manifests and files as Iceberg's own planning. */
  private record Filter(Table table, Expression rows, boolean isCaseSensitive) {
    boolean mayMatch(ManifestFile manifest) {
      return (manifest.hasAddedFiles() || manifest.hasExistingFiles())
          && ManifestEvaluator.forRowFilter(rows, specOf(manifest), isCaseSensitive).eval(manifest);
    }

    List<FileScanTask> tasks(ManifestFile manifest, List<DataFile> files) {
      PartitionSpec spec = specOf(manifest);
      Expression ofPartitions = Projections.inclusive(spec, isCaseSensitive).project(rows);
      var partitions = new Evaluator(spec.partitionType(), ofPartitions, isCaseSensitive);
      var bounds = new InclusiveMetricsEvaluator(spec.schema(), rows, isCaseSensitive);
      List<DataFile> matching =
          files.stream()
              .filter(file -> partitions.eval(file.partition()) && bounds.eval(file))
              .toList();
      return matching.isEmpty() ? List.of() : asTasks(matching, spec);
    }

    private List<FileScanTask> asTasks(List<DataFile> files, PartitionSpec spec) {
      String schemaJson = SchemaParser.toJson(spec.schema());
      String specJson = PartitionSpecParser.toJson(spec);
      ResidualEvaluator residuals = ResidualEvaluator.of(spec, rows, isCaseSensitive);
      return files.stream()
          .<FileScanTask>map(
              file ->
                  new BaseFileScanTask(
                      file.copyWithoutStats(), null, schemaJson, specJson, residuals))
          .toList();
    }

    private PartitionSpec specOf(ManifestFile manifest) {
      return table.specs().get(manifest.partitionSpecId());
    }
  }
}
