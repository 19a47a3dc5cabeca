package io.hexlake.cache.store;

/** One table on one node. Reads and evictions count from the node's start. */
public interface TableFiguresMXBean {
  long getBytesFromCache();

  /** Of cached partitions, and not found in the cache. */
  long getBytesFromStorage();

  /** Read without asking the cache. */
  long getBytesBypassed();

  /** Pages that made room for others. */
  long getEvictions();

  /** On disk now. */
  long getCachedBytes();

  long getWorkingSetBytes();
}
