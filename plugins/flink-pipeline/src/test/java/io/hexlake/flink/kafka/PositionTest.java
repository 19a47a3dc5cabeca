package io.hexlake.flink.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PositionTest {
  private final Position.Serializer serializer = new Position.Serializer();

  @Test
  void aPositionComesBackAsItWasSaved() throws IOException {
    Position position =
        new Position(
            119_999,
            2,
            new Losses.State(30, 70_000, Map.of(1, 500_000L, Losses.WHOLE_TOPIC, 400_000L)),
            List.of(
                new Position.Partition("rides", 0, 12, 100_000),
                new Position.Partition("rides@2", 0, 3, 125_000)),
            new StoredEvents.Progress("s3://bucket/events", 70, false));
    assertThat(serializer.deserialize(serializer.getVersion(), serializer.serialize(position)))
        .isEqualTo(position);
  }

  @Test
  void versionOneStaysReadable() throws IOException {
    ByteBuffer saved = ByteBuffer.allocate(55).putLong(119_999).putLong(2).putLong(30).putInt(1);
    saved.putShort((short) 5).put("rides".getBytes(UTF_8)).putInt(4).putLong(12).putLong(100_000);
    assertThat(serializer.deserialize(1, saved.array()))
        .isEqualTo(
            new Position(
                119_999,
                2,
                new Losses.State(30, 0, Map.of()),
                List.of(new Position.Partition("rides", 4, 12, 100_000)),
                StoredEvents.Progress.NONE));
  }

  @Test
  void aNewerVersionIsRefused() {
    assertThatThrownBy(() -> serializer.deserialize(serializer.getVersion() + 1, new byte[0]))
        .hasMessageContaining("upgrade Hexlake");
  }
}
