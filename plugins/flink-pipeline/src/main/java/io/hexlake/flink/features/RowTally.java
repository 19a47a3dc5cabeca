package io.hexlake.flink.features;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How many rows a file has of each side, product and minute. With that in its footer, the
 * bookkeeping in src/hexlake/lake/summaries.py need not read the rows.
 */
final class RowTally {
  private static final String FOOTER_KEY = "hexlake.rows";
  private static final JsonFactory JSON = new JsonFactory();

  private record Minute(String side, String product, long endMillis) {}

  private final Map<Minute, Long> rowsByMinute = new LinkedHashMap<>();

  void add(TileWindow window, long rows) {
    rowsByMinute.merge(
        new Minute(window.side(), window.product(), window.endMillis()), rows, Long::sum);
  }

  /** A JSON list of [side, product, seconds since 1970, rows]. */
  Map<String, String> asNotes() throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text)) {
      json.writeStartArray();
      for (Map.Entry<Minute, Long> entry : rowsByMinute.entrySet()) {
        json.writeStartArray();
        json.writeString(entry.getKey().side());
        json.writeString(entry.getKey().product());
        json.writeNumber(entry.getKey().endMillis() / 1000);
        json.writeNumber(entry.getValue());
        json.writeEndArray();
      }
      json.writeEndArray();
    }
    return Map.of(FOOTER_KEY, text.toString());
  }
}
