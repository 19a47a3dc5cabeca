package io.hexlake.flink.features;

import static org.apache.flink.table.types.logical.LogicalTypeRoot.BIGINT;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.VARBINARY;
import static org.apache.flink.table.types.logical.LogicalTypeRoot.VARCHAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** A row of the sink: all that the features of one tile and minute follow from. */
record TileWindow(
    long endMillis,
    String side,
    String product,
    long tile,
    String unknownColumns,
    List<byte[]> packs) {

  /** Rows of the same cells lie together, and are much alike from one minute to the next. */
  static final Comparator<TileWindow> ORDER =
      Comparator.comparingLong(TileWindow::tile)
          .thenComparing(TileWindow::product)
          .thenComparingLong(TileWindow::endMillis);

  private static final List<LogicalTypeRoot> KEYS =
      List.of(TIMESTAMP_WITH_LOCAL_TIME_ZONE, VARCHAR, VARCHAR, BIGINT, VARCHAR);
  private static final int TIME_PRECISION = 3;
  private static final int BYTES_BESIDE_PACKS = 300;

  static void checkColumns(LogicalType row, int measures) {
    List<LogicalTypeRoot> expected = new ArrayList<>(KEYS);
    expected.addAll(Collections.nCopies(1 + measures, VARBINARY));
    List<LogicalType> types = row.getChildren();
    if (!types.stream().map(LogicalType::getTypeRoot).toList().equals(expected)
        || !LogicalTypeChecks.hasPrecision(types.get(0), TIME_PRECISION)) {
      throw new ValidationException(
          "A hexlake-features table must have the columns window_end TIMESTAMP_LTZ(3), side STRING,"
              + " product STRING, tile BIGINT, unknown_columns STRING and counts BYTES, and then"
              + " BYTES for the totals of each measure");
    }
  }

  /** Null if a value is NULL. As in {@code hexlake_columns}, that gives no features. */
  static TileWindow of(RowData row) {
    List<byte[]> packs = new ArrayList<>();
    for (int column = 0; column < row.getArity(); column++) {
      if (row.isNullAt(column)) {
        return null;
      }
      if (column >= KEYS.size()) {
        packs.add(row.getBinary(column));
      }
    }
    return new TileWindow(
        row.getTimestamp(0, TIME_PRECISION).getMillisecond(),
        row.getString(1).toString(),
        row.getString(2).toString(),
        row.getLong(3),
        row.getString(4).toString(),
        packs);
  }

  long endMicros() {
    return 1000 * endMillis;
  }

  long weightInBytes() {
    long texts = product.length() + (long) unknownColumns.length();
    return BYTES_BESIDE_PACKS + texts + packs.stream().mapToLong(pack -> pack.length).sum();
  }
}
