package io.hexlake.flink.minutes;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.tile.BlockPacker;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.flink.ServiceAreas;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.utils.JoinedRowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.iceberg.flink.TableLoader;

/**
 * Finds a side's minute in the lake: as the counts of its tiles if those have the wanted digest,
 * and otherwise as blocks of its stored rows.
 */
public final class MinuteLookup extends LookupFunction {
  private static final long serialVersionUID = 1L;

  /** The tables commit a moment apart, and reading rows takes several times as long as counts. */
  private static final Duration WAIT_FOR_COUNTS = Duration.ofSeconds(3);

  private static final Duration PAUSE = Duration.ofMillis(200);

  private final TableLoader countsTable;
  private final TableLoader featuresTable;
  private final String columns;
  private final String measures;
  private final String areaAddress;
  private transient RecentCounts counts;
  private transient StoredRows rows;

  MinuteLookup(
      TableLoader countsTable,
      TableLoader featuresTable,
      String columns,
      String measures,
      String areaAddress) {
    this.countsTable = countsTable;
    this.featuresTable = featuresTable;
    this.columns = columns;
    this.measures = measures;
    this.areaAddress = areaAddress;
  }

  @Override
  public void open(FunctionContext context) {
    countsTable.open();
    featuresTable.open();
    FeatureSet features = FeatureSet.ofColumns(columns, measures);
    ServiceArea area = new ServiceAreas().at(StringData.fromString(areaAddress));
    String basis = areaAddress + " " + measures;
    counts = new RecentCounts(countsTable.loadTable(), features, area, basis);
    rows = new StoredRows(featuresTable.loadTable(), features.names());
  }

  /** A minute may have gigabytes of rows, so each is handed on at once, and none is returned. */
  @Override
  public Collection<RowData> lookup(RowData key) throws IOException {
    long began = System.nanoTime();
    Duration patience = Duration.ofSeconds(key.getInt(3));
    while (true) {
      Duration waited = Duration.ofNanos(System.nanoTime() - began);
      boolean isLastTry = waited.compareTo(patience) >= 0;
      if (send(key, isLastTry || waited.compareTo(WAIT_FOR_COUNTS) >= 0) || isLastTry) {
        return List.of();
      }
      pause();
    }
  }

  @Override
  public void close() throws IOException {
    try (featuresTable) {
      countsTable.close();
    }
  }

  /** Returns whether the lake has the minute. */
  private boolean send(RowData key, boolean areCountsOverdue) throws IOException {
    String side = key.getString(0).toString();
    long minute = key.getInt(1);
    long digest = key.getLong(2);
    RecentCounts.Fit fit = digest < 0 ? RecentCounts.Fit.OTHER : counts.read(side, minute, digest);
    if (fit == RecentCounts.Fit.SAME) {
      counts.forEachTile(
          side, minute, (product, tile, packs) -> sendTile(key, product, tile, packs));
      return true;
    }
    return (fit == RecentCounts.Fit.OTHER || areCountsOverdue)
        && rows.forEachBlock(side, minute, (product, block) -> sendBlock(key, product, block));
  }

  private void sendTile(RowData key, String product, long tile, byte[][] packs) {
    sendPart(
        key, StringData.fromString(product), tile, new GenericArrayData(packs), null, null, null);
  }

  private void sendBlock(RowData key, String product, BlockPacker.Block block) {
    StringData name = StringData.fromString(product);
    sendPart(key, name, null, null, block.firstCell(), block.members(), block.packed());
  }

  private void sendPart(RowData key, Object... values) {
    collect(new JoinedRowData(key, GenericRowData.of(values)));
  }

  private static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(PAUSE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The job ended while it waited for a minute");
    }
  }
}
