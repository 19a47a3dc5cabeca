package io.hexlake.flink.minutes;

import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.apache.iceberg.expressions.Expressions.greaterThanOrEqual;
import static org.apache.iceberg.expressions.Expressions.lessThanOrEqual;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.CombinedScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.flink.source.DataIterator;
import org.apache.iceberg.flink.source.RowDataFileScanTaskReader;
import org.apache.iceberg.io.CloseableIterable;

/** Reads some minutes of a side from a table's newest snapshot, with Iceberg's own reader. */
final class Scans {
  private static final long MICROS_PER_MINUTE = 60_000_000;

  private Scans() {}

  /**
   * The columns must hold {@code side} and {@code window_end}, and a row has them in their order.
   * It is valid only during the call.
   */
  static void forEachRow(
      Table table, List<String> columns, String side, long first, long last, Consumer<RowData> rows)
      throws IOException {
    table.refresh();
    Expression filter =
        and(
            equal("side", side),
            greaterThanOrEqual("window_end", first * MICROS_PER_MINUTE),
            lessThanOrEqual("window_end", last * MICROS_PER_MINUTE));
    Schema chosen = new Schema(columns.stream().map(table.schema()::findField).toList());
    var reader = new RowDataFileScanTaskReader(table.schema(), chosen, null, true, List.of(filter));
    try (CloseableIterable<CombinedScanTask> tasks = table.newScan().filter(filter).planTasks()) {
      for (CombinedScanTask task : tasks) {
        try (var found = new DataIterator<>(reader, task, table.io(), table.encryption())) {
          found.forEachRemaining(rows);
        }
      }
    }
  }
}
