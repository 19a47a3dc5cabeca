package io.hexlake.formats;

import static io.hexlake.records.EventTimes.NO_TIME;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hexlake.records.EventTimes;
import io.hexlake.records.Measure;
import io.hexlake.records.ParsedRecord;
import io.hexlake.records.Part;
import io.hexlake.records.Reading;
import io.hexlake.records.RecordParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonRecordsTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
  private static final String MESSAGE =
      """
      {"other": {"at": 1, "list": [{"lat": 9}]}, "at": 1451624400123, "kind": " vän ",
       "loc": {"lat": 40.5, "lng": "-73.25"}, "courier.id": 123456789012345678901234567890}""";

  private static final Map<Part, String> PATHS =
      Map.of(
          Part.TIME, "at",
          Part.LAT, "loc.lat",
          Part.LNG, "loc.lng",
          Part.ACTOR, "courier.id",
          Part.PRODUCT, "kind");

  private RecordParser parser = parser(PATHS, "");

  @Test
  void readsDottedPathsAndIgnoresTheRest() {
    assertThat(parse(MESSAGE))
        .isEqualTo(
            new ParsedRecord(
                null,
                1451624400123000L,
                40.5,
                -73.25,
                "123456789012345678901234567890",
                "vän",
                List.of()));
  }

  @Test
  void readsTimesAsTheFileReaderDoes() throws IOException {
    for (String line : cases("times")) {
      String[] parts = line.split("\t", -1);
      parser = parser(PATHS, parts[2].replace("none", ""));
      long expected = NO_TIME;
      if (!parts[1].equals("none")) {
        Instant instant = Instant.parse(parts[1]);
        expected = instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
      }
      assertThat(parse("{\"at\": \"" + parts[0] + "\"}").epochMicros())
          .as(line)
          .isEqualTo(expected);
      if (parts[0].matches("[0-9.e]+")) {
        assertThat(parse("{\"at\": " + parts[0] + "}").epochMicros()).as(line).isEqualTo(expected);
      }
    }
  }

  @Test
  void readsPointsAsTheFileReaderDoes() throws IOException {
    parser = parser(Map.of(Part.POINT, "loc"), "");
    for (String line : cases("points")) {
      String[] parts = line.split("\t", -1);
      ParsedRecord parsed = parse("{\"loc\": \"" + parts[0].replace("\"", "\\\"") + "\"}");
      boolean isPoint = !parts[1].equals("none");
      assertThat(parsed.lng()).as(line).isEqualTo(isPoint ? Double.valueOf(parts[1]) : null);
      assertThat(parsed.lat()).as(line).isEqualTo(isPoint ? Double.valueOf(parts[2]) : null);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"[2.5, 48]", "[\"2.5\", 48, 35]", "{\"coordinates\": [2.5, 48]}"})
  void aPointMayBeAnArrayOrGeoJson(String point) {
    parser = parser(Map.of(Part.POINT, "loc"), "");
    ParsedRecord parsed = parse("{\"loc\": " + point + "}");
    assertThat(List.of(parsed.lng(), parsed.lat())).containsExactly(2.5, 48.0);
    assertThat(parse("{\"loc\": [1, 2, 3, 4, 5]}").lat()).isNull();
  }

  @Test
  void pathsHaveIndexes() {
    parser = parser(Map.of(Part.LAT, "stops[1].at[0]", Part.LNG, "stops.1.at.1"), "");
    ParsedRecord parsed = parse("{\"stops\": [{\"at\": [1, 2]}, {\"at\": [3, 4]}, 5]}");
    assertThat(List.of(parsed.lat(), parsed.lng())).containsExactly(3.0, 4.0);
  }

  @Test
  void aFrameIsNoPartOfThePayloadUnlessTheRestIsMalformed() {
    assertThat(parse("\0\0\0\0\7" + MESSAGE).lat()).isEqualTo(40.5);
    assertThat(parser.payload()).asString(UTF_8).isEqualTo(MESSAGE);
    assertThat(parse("\0\0\0\0\7{").problem()).isEqualTo("malformed");
    assertThat(parser.payload()).asString(UTF_8).isEqualTo("base64:AAAAAAd7");
  }

  @Test
  void readsMeasuresAsTheFileReaderDoes() throws IOException {
    for (String line : cases("measures")) {
      String[] parts = line.split("\t", -1);
      Measure measure = new Measure("m", "a.b", Integer.parseInt(parts[1]), parts[2]);
      Long expected = parts[3].equals("none") ? null : Long.valueOf(parts[3]);
      assertThat(units("{\"a\": {\"b\": \"" + parts[0] + "\"}}", measure))
          .as(line)
          .containsExactly(expected);
      if (parts[0].matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?(e-?[0-9]+)?|true|false|NaN")) {
        assertThat(units("{\"a.b\": " + parts[0] + "}", measure))
            .as(line)
            .containsExactly(expected);
      }
    }
  }

  @Test
  void measuresShareFieldsAndNeverSpoilARecord() {
    Measure[] measures = {
      new Measure("van", "kind", 0, "van"),
      new Measure("car", "kind", 0, "car"),
      new Measure("fare", "fare", 2, ""),
      new Measure("of_another_side", "", 2, "")
    };
    assertThat(units("{\"kind\": \"van\", \"fare\": {\"eur\": [1]}, \"\": 1}", measures))
        .containsExactly(1L, 0L, null, null);
    assertThat(units("{\"kind\": null, \"fare\": 7}", measures))
        .containsExactly(null, null, 700L, null);
  }

  private static List<Long> units(String message, Measure... measures) {
    return parser(PATHS, "", measures).parse(message.getBytes(UTF_8)).units();
  }

  @Test
  void aValueOfTheWrongTypeIsMissing() {
    assertThat(
            parse("{\"at\": [1], \"loc\": {\"lat\": true, \"lng\": {\"x\": 1}}, \"kind\": null}"))
        .isEqualTo(new ParsedRecord(null, NO_TIME, null, null, null, null, List.of()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "7",
        "{",
        "{\"at\": }",
        "{} {}",
        "{}x",
        "{\"kind\": []}",
        "{\"kind\": false}",
        "{\"kind\": \"\\ud800\"}"
      })
  void whatIsNoEventIsMalformed(String message) {
    assertThat(parse(message).problem()).isEqualTo("malformed");
  }

  @Test
  void encodingsNestingAndSizeHaveLimits() {
    assertThat(parser.parse(null).problem()).isEqualTo("malformed");
    assertThat(parser.parse("{\"x\": \"é\"}".getBytes(ISO_8859_1)).problem())
        .isEqualTo("malformed");
    assertThat(parser.parse("{}".getBytes(UTF_16LE)).problem()).isEqualTo("malformed");
    assertThat(parse("{\"x\":".repeat(64) + "1" + "}".repeat(64)).problem()).isNull();
    assertThat(parse("{\"x\":".repeat(65) + "1" + "}".repeat(65)).problem()).isEqualTo("malformed");
    assertThat(parse("{}" + " ".repeat(65_534)).problem()).isNull();
    assertThat(parse("{}" + " ".repeat(65_535)).problem()).isEqualTo("too_large");
  }

  @Property(tries = 3000, seed = "1")
  void damageNeverThrowsAndLeavesNothingBehind(@ForAll long seed) {
    Random random = new Random(seed);
    byte[] damaged = MESSAGE.getBytes(UTF_8);
    byte[] marks = "{}[]\":,.-+eE0\\uN\0".getBytes(UTF_8);
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      damaged[random.nextInt(damaged.length)] =
          random.nextBoolean() ? marks[random.nextInt(marks.length)] : (byte) random.nextInt();
    }
    assertThat(parser.parse(damaged).problem()).isIn(null, "malformed");
    assertThat(parse("{}"))
        .isEqualTo(new ParsedRecord(null, NO_TIME, null, null, null, null, List.of()));
  }

  private static RecordParser parser(Map<Part, String> paths, String order, Measure... measures) {
    EventTimes times = new EventTimes(NEW_YORK, order);
    return new JsonRecords(new Reading(paths, false, times, List.of(measures)));
  }

  /** The file reader's tests use the same tables, so the two cannot drift apart. */
  private static List<String> cases(String name) throws IOException {
    List<String> lines = Files.readAllLines(Path.of("../../tests/cases/" + name + ".tsv"));
    assertThat(lines).hasSizeGreaterThan(10);
    return lines.subList(1, lines.size());
  }

  private ParsedRecord parse(String message) {
    return parser.parse(message.getBytes(UTF_8));
  }
}
