package io.hexlake.flink.lake;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.iceberg.flink.FlinkFilters;
import org.apache.iceberg.flink.source.IcebergTableSource;

/** Iceberg's source, which is given only {@link ExactFilters}. */
record ExactSource(IcebergTableSource iceberg, ExactFilters exact)
    implements ScanTableSource,
        SupportsFilterPushDown,
        SupportsLimitPushDown,
        SupportsProjectionPushDown,
        SupportsSourceWatermark {

  /** Flink still applies every filter to the rows that it gets. */
  @Override
  public Result applyFilters(List<ResolvedExpression> filters) {
    List<ResolvedExpression> accepted = new ArrayList<>();
    List<ResolvedExpression> forIceberg = new ArrayList<>();
    for (ResolvedExpression filter : filters) {
      var worded = exact.of(filter).filter(each -> FlinkFilters.convert(each).isPresent());
      if (worded.isPresent()) {
        accepted.add(filter);
        forIceberg.add(worded.get());
      }
    }
    iceberg.applyFilters(forIceberg);
    return Result.of(accepted, filters);
  }

  @Override
  public void applyLimit(long limit) {
    iceberg.applyLimit(limit);
  }

  @Override
  public boolean supportsNestedProjection() {
    return iceberg.supportsNestedProjection();
  }

  @Override
  public void applyProjection(int[][] fields, DataType produced) {
    iceberg.applyProjection(fields, produced);
  }

  @Override
  public void applySourceWatermark() {
    iceberg.applySourceWatermark();
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return iceberg.getChangelogMode();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return iceberg.getScanRuntimeProvider(context);
  }

  @Override
  public DynamicTableSource copy() {
    return new ExactSource((IcebergTableSource) iceberg.copy(), exact);
  }

  @Override
  public String asSummaryString() {
    return iceberg.asSummaryString();
  }
}
