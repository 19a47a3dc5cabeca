package io.hexlake.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class InstantWriterTest {
  @Test
  void timesInARowKeepTheirOwnText() throws IOException {
    String[] times = {
      "2024-03-01T00:00:00Z",
      "2024-03-01T10:05:00.000120Z",
      "2024-03-01T10:05:07Z",
      "2024-03-01T10:05:59.020Z",
      "+1000000000-12-31T23:59:59.999999999Z",
      "-1000000000-01-01T00:00:00.000000001Z",
      "1969-12-31T23:59:01.999999999Z",
      "1970-01-01T00:00:01Z"
    };
    InstantWriter writer = new InstantWriter();
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try (JsonGenerator json = new JsonFactory().createGenerator(written)) {
      json.writeStartArray();
      for (String time : times) {
        writer.write(Instant.parse(time), json);
      }
    }
    assertThat(new ObjectMapper().readValue(written.toByteArray(), String[].class))
        .isEqualTo(times);
  }
}
