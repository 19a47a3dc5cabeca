package io.hexlake.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranscriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-01T00:00:00Z",
        "2024-03-01T10:05:07Z",
        "2024-03-01T10:05:00.120Z",
        "2024-03-01T10:05:00.000120Z",
        "1969-12-31T23:59:59.999999999Z",
        "0001-01-01T00:00:00Z",
        "+12024-03-01T10:05:00Z"
      })
  void aTimeIsWrittenWithItsSeconds(String text) {
    assertThat(Transcript.inUtc(Instant.parse(text))).isEqualTo(text);
  }
}
