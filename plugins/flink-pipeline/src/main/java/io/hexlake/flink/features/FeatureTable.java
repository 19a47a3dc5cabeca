package io.hexlake.flink.features;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsOverwrite;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.flink.TableLoader;
import org.apache.iceberg.flink.sink.IcebergSink;

/** The planner's view of the sink. An overwrite replaces the partitions that receive rows. */
final class FeatureTable implements DynamicTableSink, SupportsOverwrite {
  private final TableLoader loader;
  private final SinkOptions options;
  private boolean overwrites;

  FeatureTable(TableLoader loader, SinkOptions options) {
    this.loader = loader;
    this.options = options;
  }

  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return ChangelogMode.insertOnly();
  }

  @Override
  public void applyOverwrite(boolean overwrite) {
    overwrites = overwrite;
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    RowOrder order = overwrites ? RowOrder.BY_CELL : RowOrder.AS_COMPUTED;
    return (DataStreamSinkProvider) (ids, windows) -> append(windows, order);
  }

  @Override
  public DynamicTableSink copy() {
    FeatureTable copy = new FeatureTable(loader, options);
    copy.applyOverwrite(overwrites);
    return copy;
  }

  @Override
  public String asSummaryString() {
    return "Hexlake features";
  }

  private DataStreamSink<RowData> append(DataStream<RowData> windows, RowOrder order) {
    Table table = load();
    // A table of another shape is refused here, not by a job that restarts for ever.
    TableShape.writtenColumns(table, options.features());
    var unused = new TableShape(table);
    String suffix = options.uidSuffix();
    IcebergSink.Builder stock =
        IcebergSink.forRowData(windows)
            .tableLoader(loader)
            .table(table)
            .overwrite(overwrites)
            .uidSuffix(suffix);
    return windows
        .sinkTo(new FeatureSink(stock, table, options, order))
        .uid(suffix)
        .name(suffix)
        .setParallelism(windows.getParallelism());
  }

  private Table load() {
    try (TableLoader own = loader.clone()) {
      own.open();
      return SerializableTable.copyOf(own.loadTable());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
