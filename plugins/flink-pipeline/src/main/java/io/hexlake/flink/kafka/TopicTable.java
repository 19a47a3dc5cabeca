package io.hexlake.flink.kafka;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;

/** What the planner sees of a topic. */
record TopicTable(TopicOptions options) implements ScanTableSource, SupportsSourceWatermark {
  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return SourceProvider.of(new TopicSource(options), 1);
  }

  /** The reader always emits its own watermarks. */
  @Override
  public void applySourceWatermark() {}

  @Override
  public DynamicTableSource copy() {
    return new TopicTable(options);
  }

  @Override
  public String asSummaryString() {
    return "Topic " + options.topic();
  }
}
