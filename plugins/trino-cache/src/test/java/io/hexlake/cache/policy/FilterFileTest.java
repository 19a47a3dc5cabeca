package io.hexlake.cache.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterFileTest {
  private static final TableName TRIPS = new TableName("city", "trips");
  private static final String GOOD =
      """
      {"databases": [
        {"name": "*", "tables": [{"name": "trips", "maxCachedPartitions": 1}, {"name": "zones"}]},
        {"name": "City", "tables": [{"name": "Trips", "maxCachedPartitions": 100}]}]}
      """;

  @TempDir Path folder;

  @Test
  void aSchemasOwnEntryWins() {
    CacheFilter filter = CacheFilter.parse(GOOD);
    assertThat(filter.maxCachedPartitions(TRIPS)).isEqualTo(100);
    assertThat(filter.maxCachedPartitions(new TableName("other", "trips"))).isEqualTo(1);
    assertThat(filter.maxCachedPartitions(new TableName("city", "zones")))
        .isEqualTo(CacheFilter.ALL_PARTITIONS);
    assertThat(filter.maxCachedPartitions(new TableName("city", "riders"))).isZero();
  }

  @Test
  void aStarStandsForTheTablesThatAreNotNamed() {
    CacheFilter filter =
        CacheFilter.parse(
            """
            {"databases": [
              {"name": "*", "tables": [{"name": "*"}, {"name": "trips", "maxCachedPartitions": 0}]},
              {"name": "city", "tables": [{"name": "*", "maxCachedPartitions": 2}]}]}
            """);
    assertThat(filter.maxCachedPartitions(TRIPS)).isZero();
    assertThat(filter.maxCachedPartitions(new TableName("city", "zones"))).isEqualTo(2);
    assertThat(filter.maxCachedPartitions(new TableName("other", "zones")))
        .isEqualTo(CacheFilter.ALL_PARTITIONS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          100}]}]}                 | 100}]}          | not JSON at line
          Partitions": 100         | Partition": 100 | 'maxCachedPartition' is none of
          100                      | -1              | must be a whole number
          100                      | 1.5             | must be a whole number
          100                      | "100"           | must be a whole number
          "City"                   | "*"             | *.trips is listed twice
          "name": "City",          | ``              | needs a 'name'
          {"name": "zones"}        | "zones"         | expected an object
          """)
  void aBrokenEditIsReportedAndTheLastGoodOneStays(String good, String bad, String problem)
      throws IOException {
    Path path = Files.writeString(folder.resolve("filter.json"), GOOD);
    FilterFile file = new FilterFile(path);
    assertThat(file.problem()).isEmpty();
    Files.writeString(path, GOOD.replace(good, bad));
    assertThat(file.problem().orElseThrow()).contains(problem).doesNotContain("REDACTED");
    assertThat(file.current().maxCachedPartitions(TRIPS)).isEqualTo(100);
    Files.writeString(path, GOOD.replace("100", "7"));
    assertThat(file.current().maxCachedPartitions(TRIPS)).isEqualTo(7);
    assertThat(file.problem()).isEmpty();
  }

  @Test
  void withoutAFileNothingIsCached() {
    FilterFile file = new FilterFile(folder.resolve("missing.json"));
    assertThat(file.current().maxCachedPartitions(TRIPS)).isZero();
    assertThat(file.problem().orElseThrow()).contains("cannot be read");
  }
}
