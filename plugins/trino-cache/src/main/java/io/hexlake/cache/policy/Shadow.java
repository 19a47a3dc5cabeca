package io.hexlake.cache.policy;

import io.airlift.stats.cardinality.HyperLogLog;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/**
 * What a cache without limits would hold of one table, from the pages that were read lately.
 * Thread-safe, and at most 50 kB whatever is read.
 *
 * <p>Distinct blocks are counted with HyperLogLog, because sketches of several workers can be
 * merged and a table that is not cached is read by all of them. The window is cut into slots, so it
 * covers from four fifths of its length to all of it.
 */
public final class Shadow {
  /** A page counts as the blocks that it would take on a disk. */
  public static final int BLOCK_BYTES = 4096;

  private static final int SLOTS = 5;

  /** For a standard error of 1.1%. */
  private static final int BUCKETS = 8192;

  /** The share of {@code blocksRead} that is not distinct would have been hits. */
  public record Reads(long blocksRead, HyperLogLog blocks, HyperLogLog partitions) {
    Reads() {
      this(0, HyperLogLog.newInstance(BUCKETS), HyperLogLog.newInstance(BUCKETS));
    }

    public long workingSetBytes() {
      return BLOCK_BYTES * Math.min(blocksRead, blocks.cardinality());
    }
  }

  private final NavigableMap<Long, Reads> slots = new TreeMap<>();
  private final long slotMillis;
  private final LongSupplier clock;

  public Shadow(Duration window, LongSupplier clock) {
    this.slotMillis = Math.max(1, window.toMillis() / SLOTS);
    this.clock = clock;
  }

  /** Takes hashes of the partition and the file, and a page's place and length in the file. */
  public synchronized void add(long partition, long file, long start, int length) {
    long now = expire();
    Reads reads = slots.computeIfAbsent(now, absent -> new Reads());
    int blocks = Math.ceilDiv(length, BLOCK_BYTES);
    for (int block = 0; block < blocks; block++) {
      reads.blocks.add(file + start / BLOCK_BYTES + block);
    }
    reads.partitions.add(partition);
    slots.put(now, new Reads(reads.blocksRead + blocks, reads.blocks, reads.partitions));
  }

  public synchronized Reads reads() {
    expire();
    Reads all = new Reads();
    long blocksRead = 0;
    for (Reads reads : slots.values()) {
      blocksRead += reads.blocksRead;
      all.blocks.mergeWith(reads.blocks);
      all.partitions.mergeWith(reads.partitions);
    }
    return new Reads(blocksRead, all.blocks, all.partitions);
  }

  /** Returns the current slot. */
  private long expire() {
    long now = Math.floorDiv(clock.getAsLong(), slotMillis);
    slots.headMap(now - SLOTS, true).clear();
    return now;
  }
}
