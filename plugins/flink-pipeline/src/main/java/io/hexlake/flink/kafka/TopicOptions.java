package io.hexlake.flink.kafka;

import io.hexlake.formats.Format;
import io.hexlake.records.Reading;
import java.io.Serializable;
import java.util.Map;

/** A table's options, as {@link TopicTableFactory} describes them. Times are milliseconds. */
record TopicOptions(
    String topic,
    String topicId,
    int generation,
    Map<String, String> clientProperties,
    String group,
    Format format,
    Reading reading,
    boolean followsWallClock,
    long allowedLateness,
    long idleTime,
    long transactionWait,
    long watermarkInterval,
    Map<Integer, Long> startOffsets,
    long closedBefore,
    String storedEvents)
    implements Serializable {
  /** Tells the topic from those that had its name before, whose offsets named other records. */
  String label() {
    return generation == 1 ? topic : topic + "@" + generation;
  }
}
