package io.hexlake.flink.kafka;

import static io.hexlake.records.TopicClock.NEVER;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * The state of a topic, or one reader's part of it. It keeps the partitions of topics that were
 * read earlier, so that going back to one doubles nothing.
 *
 * @param watermark NEVER in the part of a reader that does not lead
 * @param nextTick the next minute to get a tick, in minutes since 1970, or NEVER. A reader that
 *     does not lead saves the minute of its earliest event
 */
record Position(
    long watermark,
    long nextTick,
    Losses.State losses,
    List<Partition> partitions,
    StoredEvents.Progress refill)
    implements SourceSplit, Serializable {
  static final Position START =
      new Position(NEVER, NEVER, Losses.State.NONE, List.of(), StoredEvents.Progress.NONE);

  /** The topic is named as by {@link TopicOptions#label}. */
  record Partition(String topic, int number, long nextOffset, long recordMark)
      implements Serializable {}

  /** The whole topic's, from those that its readers saved at one checkpoint. */
  static Position joined(List<Position> parts) {
    long watermark = parts.stream().mapToLong(Position::watermark).max().orElse(NEVER);
    long nextTick = NEVER;
    Losses.State losses = Losses.State.NONE;
    List<Partition> partitions = new ArrayList<>();
    StoredEvents.Progress refill = StoredEvents.Progress.NONE;
    for (Position part : parts) {
      if (part.watermark == watermark || part.nextTick >= Standing.firstOpenMinute(watermark)) {
        nextTick = Standing.earlier(nextTick, part.nextTick, NEVER);
      }
      losses = losses.and(part.losses);
      partitions.addAll(part.partitions);
      refill = part.refill.folder().isEmpty() ? refill : part.refill;
    }
    return new Position(watermark, nextTick, losses, partitions, refill);
  }

  @Override
  public String splitId() {
    return "position";
  }

  /** Savepoints hold this format, so every version must stay readable. */
  static final class Serializer implements SimpleVersionedSerializer<Position> {
    @Override
    public int getVersion() {
      return 3;
    }

    @Override
    public byte[] serialize(Position position) throws IOException {
      DataOutputSerializer out = new DataOutputSerializer(256);
      out.writeLong(position.watermark);
      out.writeLong(position.nextTick);
      out.writeLong(position.losses.records());
      out.writeInt(position.partitions.size());
      for (Partition partition : position.partitions) {
        out.writeUTF(partition.topic);
        out.writeInt(partition.number);
        out.writeLong(partition.nextOffset);
        out.writeLong(partition.recordMark);
      }
      out.writeLong(position.losses.until());
      out.writeInt(position.losses.foundAt().size());
      for (Map.Entry<Integer, Long> loss : position.losses.foundAt().entrySet()) {
        out.writeInt(loss.getKey());
        out.writeLong(loss.getValue());
      }
      out.writeUTF(position.refill.folder());
      out.writeLong(position.refill.sent());
      out.writeBoolean(position.refill.isDone());
      return out.getCopyOfBuffer();
    }

    @Override
    public Position deserialize(int version, byte[] bytes) throws IOException {
      if (version > getVersion()) {
        throw new IOException("The stream's position has version " + version + ": upgrade Hexlake");
      }
      DataInputDeserializer in = new DataInputDeserializer(bytes);
      long watermark = in.readLong();
      long nextTick = in.readLong();
      long recordsLost = in.readLong();
      List<Partition> partitions = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        partitions.add(new Partition(in.readUTF(), in.readInt(), in.readLong(), in.readLong()));
      }
      long lostUntil = 0;
      Map<Integer, Long> foundAt = new HashMap<>();
      if (version >= 2) {
        lostUntil = in.readLong();
        for (int left = in.readInt(); left > 0; left--) {
          foundAt.put(in.readInt(), in.readLong());
        }
      }
      Losses.State losses = new Losses.State(recordsLost, lostUntil, foundAt);
      StoredEvents.Progress refill = StoredEvents.Progress.NONE;
      if (version >= 3) {
        refill = new StoredEvents.Progress(in.readUTF(), in.readLong(), in.readBoolean());
      }
      return new Position(watermark, nextTick, losses, partitions, refill);
    }
  }
}
