package io.hexlake.parquet;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnEncoderTest {
  private static Table tableOf(Types.NestedField column) {
    return LakeInMemory.table(new Schema(column), PartitionSpec.unpartitioned(), Map.of());
  }

  private static IcebergFile fileOf(Table table) throws IOException {
    var names = OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build();
    return new IcebergFile(table, table.schema(), null, names);
  }

  private static List<Object> values(Table table, DataFile file) throws IOException {
    return LakeInMemory.read(table, file).stream().map(record -> record.get(0)).toList();
  }

  /** Around each limit: one entry, one byte for an index, and no dictionary. */
  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "2, 1",
    "3, 1",
    "7, 2",
    "8, 2",
    "9, 3",
    "1001, 1",
    "1001, 256",
    "1001, 257",
    "1001, 333",
    "1001, 334",
    "130000, 32768",
    "130000, 32769"
  })
  void floatsAndNullsAreReadBack(int rows, int distinct) throws IOException {
    Table table = tableOf(optional(1, "value", Types.FloatType.get()));
    IcebergFile file = fileOf(table);
    Random random = new Random(rows + distinct);
    List<Float> expected = new ArrayList<>();
    try (ColumnEncoder encoder = new ColumnEncoder(1)) {
      for (double shareOfNulls : new double[] {0, 0.001, 0.5, 1, 0}) {
        float[] values = new float[rows];
        for (int row = 0; row < rows; row++) {
          int number = row < distinct ? row : random.nextInt(distinct);
          values[row] = random.nextDouble() < shareOfNulls ? Float.NaN : (number - 3) / 7f;
          expected.add(Float.isNaN(values[row]) ? null : values[row]);
        }
        file.writeRowGroup(rows, (name, chunk) -> encoder.writeFloats(chunk, values, true));
      }
    }
    assertThat(values(table, file.finish(Map.of()))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 256, 257, 65_536})
  void keysAreReadBack(int distinct) throws IOException {
    Table table = tableOf(required(1, "product", Types.StringType.get()));
    List<String> keys = IntStream.range(0, 2 * distinct).mapToObj(n -> "ü€🚕" + n / 2).toList();
    int[] places = IntStream.range(0, 3 * distinct).map(row -> 7 * row % keys.size()).toArray();
    IcebergFile file = fileOf(table);
    try (ColumnEncoder encoder = new ColumnEncoder(1)) {
      file.writeRowGroup(places.length, (name, chunk) -> encoder.writeKeys(chunk, keys, places));
    }
    assertThat(values(table, file.finish(Map.of())))
        .isEqualTo(IntStream.of(places).mapToObj(keys::get).toList());
  }

  @Test
  void aRequiredColumnRefusesNull() throws IOException {
    IcebergFile file = fileOf(tableOf(required(1, "value", Types.FloatType.get())));
    try (ColumnEncoder encoder = new ColumnEncoder(1)) {
      float[] values = {1, Float.NaN};
      assertThatThrownBy(
              () ->
                  file.writeRowGroup(2, (name, chunk) -> encoder.writeFloats(chunk, values, true)))
          .hasMessageContaining("takes no NULL");
    }
  }
}
