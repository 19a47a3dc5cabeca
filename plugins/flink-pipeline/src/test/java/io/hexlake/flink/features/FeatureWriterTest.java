package io.hexlake.flink.features;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.h3.CellBits;
import io.hexlake.core.h3.Tiles;
import io.hexlake.core.tile.CountPacker;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.parquet.LakeInMemory;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class FeatureWriterTest {
  private static final long CELL = Tiles.center(0x891fb466257ffffL);
  private static final long HOUR = 475_000;
  private static final FeatureSet FEATURES =
      FeatureSet.ofColumns("ring0_1min,fare_mean_ring0_1min,fare_sum_ring0_1min", "fare:2");
  private static final Schema SCHEMA =
      new Schema(
          required(1, "window_end", Types.TimestampType.withZone()),
          required(2, "side", Types.StringType.get()),
          required(3, "product", Types.StringType.get()),
          required(4, "cell", Types.LongType.get()),
          optional(5, "fare_sum_ring0_1min", Types.FloatType.get()),
          optional(6, "fare_mean_ring0_1min", Types.FloatType.get()),
          required(7, "ring0_1min", Types.FloatType.get()),
          optional(8, "remark", Types.StringType.get()));

  private final Table table =
      LakeInMemory.table(
          SCHEMA,
          PartitionSpec.builderFor(SCHEMA).hour("window_end").identity("side").build(),
          Map.of());
  private final SimpleCounter rowsWritten = new SimpleCounter();
  private final FeatureWriter writer =
      new FeatureWriter(
          new TableShape(table),
          new FeatureFiles(
              table,
              FEATURES,
              ServiceArea.EVERYWHERE,
              RowOrder.BY_CELL,
              OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build()),
          rowsWritten);

  private void write(long end, String product, int fares, String unknown) throws IOException {
    write(end, product, fares, unknown, CELL);
  }

  /** Four events in each of some cells of one tile, of which so many paid 2.50. */
  private void write(long end, String product, int fares, String unknown, long... cells)
      throws IOException {
    CountPacker counts = new CountPacker();
    CountPacker totals = new CountPacker();
    for (long cell : cells) {
      counts.add(end - 1, cell, 4);
      totals.add(end - 1, cell, fares, 250L * fares);
    }
    writer.write(
        GenericRowData.of(
            TimestampData.fromEpochMillis(60_000 * end),
            StringData.fromString("demand"),
            StringData.fromString(product),
            Tiles.of(cells[0]),
            StringData.fromString(unknown),
            counts.pack(),
            totals.pack()),
        null);
  }

  private List<DataFile> commit() throws IOException {
    writer.flush(false);
    return List.of(writer.prepareCommit().iterator().next().dataFiles());
  }

  private List<List<Object>> rowsOf(DataFile file) throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    for (Record record : LakeInMemory.read(table, file)) {
      Object[] values = new Object[record.size()];
      Arrays.setAll(values, record::get);
      rows.add(Arrays.asList(values));
    }
    return rows;
  }

  private static List<Object> row(long end, String product, Float sum, Float mean) {
    var time = Instant.ofEpochSecond(60 * end).atOffset(ZoneOffset.UTC);
    return Arrays.asList(time, "demand", product, CELL, sum, mean, 4f, null);
  }

  @Test
  void valuesGoUnderTheirNamesAndTheMetricsBoundTheKeys() throws IOException {
    long first = 60 * HOUR;
    write(first + 59, "van", 3, "");
    write(first, "van", 0, "");
    write(first + 1, "bus", 3, "fare_sum_ring0_1min,fare_mean_ring0_1min,");
    List<DataFile> files = commit();

    assertThat(files).hasSize(1);
    DataFile file = files.get(0);
    assertThat(rowsOf(file))
        .containsExactly(
            row(first + 1, "bus", null, null),
            row(first, "van", 0f, null),
            row(first + 59, "van", 7.5f, 2.5f));
    assertThat(file.recordCount()).isEqualTo(3).isEqualTo(rowsWritten.getCount());
    assertThat(file.fileSizeInBytes())
        .isEqualTo(table.io().newInputFile(file.location()).getLength());
    Types.LongType number = Types.LongType.get();
    assertThat(file.lowerBounds())
        .containsEntry(1, Conversions.toByteBuffer(number, 60_000_000 * first))
        .containsEntry(3, Conversions.toByteBuffer(Types.StringType.get(), "bus"))
        .containsEntry(4, Conversions.toByteBuffer(number, CELL));
    assertThat(file.upperBounds())
        .containsEntry(1, Conversions.toByteBuffer(number, 60_000_000 * (first + 59)))
        .containsEntry(3, Conversions.toByteBuffer(Types.StringType.get(), "van"));
    assertThat(commit()).isEmpty();
  }

  @Test
  void rowsOfAnHourAreSortedByCellProductAndMinute() throws IOException {
    long other = Tiles.center(0x89283082803ffffL);
    for (long center : new long[] {other, CELL}) {
      for (int minute : new int[] {7, 3}) {
        long end = 60 * HOUR + minute;
        write(end, "van", minute % 4, "", center, CellBits.withDigits(center, 5));
        write(end, "bus", 1, "", CellBits.withDigits(center, 5), CellBits.withDigits(center, 2));
      }
    }
    List<List<Object>> rows = rowsOf(commit().get(0));
    assertThat(rows)
        .hasSize(16)
        .doesNotHaveDuplicates()
        .allMatch(row -> row.get(4).equals(row.get(2).equals("van") ? 7.5f : 2.5f))
        .isSortedAccordingTo(
            Comparator.<List<Object>, Long>comparing(row -> (Long) row.get(3))
                .thenComparing(row -> row.get(2) + " " + row.get(0)));
  }

  @Test
  void manyPartitionsWaitInBoundedMemoryAndEachRowLandsInItsOwn() throws IOException {
    int hours = 3 * FeatureFiles.MOST_OPEN / 2;
    int products = FeatureWriter.MOST_WAITING_WINDOWS - 1;
    String longName = "x".repeat(500);
    for (int product = 0; product < products; product++) {
      for (int hour = 0; hour < hours; hour++) {
        write(60 * (HOUR + hour), longName + product, 1, "");
      }
    }
    long waiting = (long) hours * products - rowsWritten.getCount();
    assertThat(waiting * longName.length()).isLessThan(FeatureWriter.MOST_WAITING_BYTES);

    List<List<Object>> all = new ArrayList<>();
    for (DataFile file : commit()) {
      long end = 60L * file.partition().get(0, Integer.class);
      List<List<Object>> rows = rowsOf(file);
      assertThat(rows).allMatch(row -> row.equals(row(end, (String) row.get(2), 2.5f, 2.5f)));
      all.addAll(rows);
    }
    assertThat(all.size()).isEqualTo(hours * products);
    assertThat(all.stream().distinct().count()).isEqualTo(all.size());
  }

  @Test
  void aTableOfAnotherShapeIsRefused() {
    Table byCell =
        LakeInMemory.table(
            SCHEMA, PartitionSpec.builderFor(SCHEMA).bucket("cell", 4).build(), Map.of());
    assertThatThrownBy(() -> new TableShape(byCell)).hasMessageContaining("by cell_bucket");
    assertThatThrownBy(() -> TableShape.writtenColumns(table, new FeatureSet("0,1", "1")))
        .hasMessageContaining("must have a column ring1_1min");
  }
}
