package io.hexlake.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.TimestampData;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private static final long CELL = 0x8928308280fffffL;

  @Test
  void theModuleHasADefinitionOfEachFunctionInAnyLetterCase() {
    HexlakeModule module = new HexlakeModule();
    assertThat(module.listFunctions())
        .contains("hexlake_features", "h3_latlng_to_cell")
        .allMatch(name -> module.getFunctionDefinition(name).isPresent());
    assertThat(module.getFunctionDefinition("HEXLAKE_Pack")).isPresent();
    assertThat(module.getFunctionDefinition("sum")).isEmpty();
  }

  @Test
  void floatsArePackedWithTheHighByteFirst() {
    byte[] packed = new FloatBytes().eval(new GenericArrayData(new Float[] {1f, -0.5f}));
    assertThat(HexFormat.of().formatHex(packed)).isEqualTo("3f800000bf000000");
    assertThat(new FloatBytes().eval(new GenericArrayData(new Float[] {1f, null}))).isNull();
  }

  @Test
  void mergedPacksEqualOneThatSawAllCounts() {
    Pack pack = new Pack();
    Bytes together = pack.createAccumulator();
    List<Bytes> parts = List.of(pack.createAccumulator(), pack.createAccumulator());
    for (int minute = 0; minute < 2; minute++) {
      TimestampData time = TimestampData.fromEpochMillis(60_000L * minute);
      pack.accumulate(together, time, CELL, 3L);
      pack.accumulate(parts.get(minute), time, CELL, 3L);
      pack.accumulate(parts.get(minute), time, null, 3L);
    }
    byte[] firstAlone = pack.getValue(parts.get(0));
    pack.merge(parts.get(0), parts.subList(1, 2));
    assertThat(pack.getValue(parts.get(0)))
        .isEqualTo(pack.getValue(together))
        .isNotEqualTo(firstAlone);
  }
}
