package io.hexlake.flink.kafka;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** A table's options, as {@link TopicTableFactory} describes them. Times are milliseconds. */
record TopicOptions(
    String topic,
    Map<String, String> clientProperties,
    List<String> fieldPaths,
    ZoneId zone,
    boolean followsWallClock,
    long allowedLateness,
    long idleTime,
    long watermarkInterval,
    Map<Integer, Long> startOffsets,
    long closedBefore)
    implements Serializable {}
