package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;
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
  void theLeaderSaysHowFarTimeHasComeAndEachReaderAddsItsPartitions() {
    var first = new Position.Partition("rides", 0, 12, 100_000);
    var second = new Position.Partition("rides", 1, 3, 125_000);
    var refill = new StoredEvents.Progress("s3://bucket/events", 70, false);
    Losses.State losses = new Losses.State(30, 70_000, Map.of(1, 5L, Losses.WHOLE_TOPIC, 4L));
    Position leader =
        new Position(119_999, 2, losses.within(new Share(0, 2)), List.of(first), refill);
    Position follower = follower(1, losses.within(new Share(1, 2)), second);
    assertThat(follower.losses()).isEqualTo(new Losses.State(0, 0, Map.of(1, 5L)));
    assertThat(Position.joined(List.of(follower, leader)))
        .isEqualTo(new Position(119_999, 2, losses, List.of(second, first), refill));
    assertThat(Position.joined(List.of(leader))).isEqualTo(leader);
    assertThat(Position.joined(List.of())).isEqualTo(Position.START);
  }

  @Test
  void ticksBeginWithTheEarliestEventOfAnyReader() {
    var partition = new Position.Partition("rides", 1, 3, 125_000);
    Position early = follower(5, Losses.State.NONE, partition);
    Position leader = new Position(NEVER, 9, Losses.State.NONE, List.of(), early.refill());
    assertThat(Position.joined(List.of(leader, early, Position.START)).nextTick()).isEqualTo(5);
  }

  private static Position follower(long minute, Losses.State losses, Position.Partition partition) {
    return new Position(NEVER, minute, losses, List.of(partition), StoredEvents.Progress.NONE);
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
