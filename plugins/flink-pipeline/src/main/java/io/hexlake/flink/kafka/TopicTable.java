package io.hexlake.flink.kafka;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;

/** What the planner sees of a topic. Without a number of readers, it has the job's parallelism. */
record TopicTable(TopicOptions options, Integer readers)
    implements ScanTableSource, SupportsSourceWatermark {
  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return SourceProvider.of(new TopicSource(options), readers);
  }

  /** The reader always emits its own watermarks. */
  @Override
  public void applySourceWatermark() {}

  @Override
  public DynamicTableSource copy() {
    return new TopicTable(options, readers);
  }

  @Override
  public String asSummaryString() {
    return "Topic " + options.topic();
  }
}
