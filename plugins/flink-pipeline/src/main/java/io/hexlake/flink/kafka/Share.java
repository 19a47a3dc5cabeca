package io.hexlake.flink.kafka;

/**
 * One reader's part of a topic. The first reader leads: it alone emits ticks and stored events, and
 * saves what belongs to no partition of the topic.
 */
record Share(int reader, int readers) {
  boolean has(int partition) {
    return partition % readers == reader;
  }

  boolean leads() {
    return reader == 0;
  }
}
