package io.hexlake.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.StringData;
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
  void aNameHasAtMost512CharactersAndNoNul() {
    IsName isName = new IsName();
    assertThat(isName.eval(StringData.fromString("🚕".repeat(512)))).isTrue();
    assertThat(isName.eval(StringData.fromString("a".repeat(513)))).isFalse();
    assertThat(isName.eval(StringData.fromString("a\0"))).isFalse();
    assertThat(isName.eval(null)).isNull();
  }

  @Test
  void floatsArePackedWithTheHighByteFirst() {
    byte[] packed = new FloatBytes().eval(new GenericArrayData(new Float[] {1f, -0.5f}));
    assertThat(HexFormat.of().formatHex(packed)).isEqualTo("3f800000bf000000");
    assertThat(new FloatBytes().eval(new GenericArrayData(new Float[] {1f, null}))).isNull();
  }

  @Test
  void aMissingFeatureIsPackedAsNaN() {
    byte[] packed = new FeatureBytes().eval(new GenericArrayData(new Float[] {null, 1f}));
    assertThat(HexFormat.of().formatHex(packed)).isEqualTo("7fc000003f800000");
  }

  @Test
  void aFingerprintCoversEachValueInItsPlace() {
    FingerprintWith with = new FingerprintWith();
    assertThat(with.eval(7, null, null)).isEqualTo(with.eval(7)).isEqualTo(7);
    assertThat(List.of(7, with.eval(7, 0L, null), with.eval(7, null, 0L), with.eval(7, 1L, null)))
        .doesNotHaveDuplicates()
        .allMatch(fingerprint -> fingerprint > 0);
  }

  @Test
  void oneEventGivesAllOfAnActorsValuesInAnyOrder() {
    record Event(long millis, long cell, Long first, Long second) {}
    List<Event> events =
        new ArrayList<>(
            List.of(
                new Event(1, CELL + 1, 900L, 900L),
                new Event(2, CELL - 1, 800L, 800L),
                new Event(2, CELL, null, 700L),
                new Event(2, CELL, -6L, 600L),
                new Event(2, CELL, -5L, null)));
    MinuteTotals function = new MinuteTotals();
    for (int seed = 0; seed < 30; seed++) {
      Collections.shuffle(events, new Random(seed));
      MinuteTotals.Totals ofActor = function.createAccumulator();
      MinuteTotals.Totals ofNobody = function.createAccumulator();
      for (Event event : events) {
        TimestampData time = TimestampData.fromEpochMillis(event.millis);
        var values = new GenericArrayData(new Long[] {event.first, event.second});
        function.accumulate(ofActor, StringData.fromString("a"), time, event.cell, values);
        function.accumulate(ofNobody, null, time, event.cell, values);
      }
      assertThat(function.getValue(ofActor)).containsExactly(1, -5, 0, 0);
      assertThat(function.getValue(ofNobody)).containsExactly(4, 1689, 4, 3000);
    }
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
