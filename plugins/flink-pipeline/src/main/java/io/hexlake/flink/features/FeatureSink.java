package io.hexlake.flink.features;

import io.hexlake.flink.ServiceAreas;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.flink.sink.IcebergSink;
import org.apache.iceberg.flink.sink.SinkWithOwnWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Runs the kernel on each tile's window, and writes its values to Parquet as whole columns. */
final class FeatureSink extends SinkWithOwnWriter {
  private static final long serialVersionUID = 1L;

  private final Table table;
  private final SinkOptions options;
  private final RowOrder order;

  /** The table must be serializable. */
  FeatureSink(IcebergSink.Builder stock, Table table, SinkOptions options, RowOrder order) {
    super(stock);
    this.order = order;
    this.table = table;
    this.options = options;
  }

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    TaskInfo task = context.getTaskInfo();
    OutputFileFactory names =
        OutputFileFactory.builderFor(table, task.getIndexOfThisSubtask(), task.getAttemptNumber())
            .format(FileFormat.PARQUET)
            .suffix(order.suffix)
            .build();
    var area = new ServiceAreas().at(StringData.fromString(options.serviceArea()));
    return new FeatureWriter(
        new TableShape(table),
        new FeatureFiles(table, options.features(), area, order, names),
        context.metricGroup().counter("rowsWritten"));
  }
}
