package io.hexlake.cache.store;

import io.hexlake.cache.policy.Shadow;
import java.util.concurrent.atomic.LongAdder;

public final class TableFigures implements TableFiguresMXBean {
  final LongAdder fromCache = new LongAdder();
  final LongAdder fromStorage = new LongAdder();
  final LongAdder bypassed = new LongAdder();
  final LongAdder evictions = new LongAdder();
  final LongAdder cached = new LongAdder();
  private final Shadow shadow;

  TableFigures(Shadow shadow) {
    this.shadow = shadow;
  }

  public Shadow shadow() {
    return shadow;
  }

  @Override
  public long getBytesFromCache() {
    return fromCache.sum();
  }

  @Override
  public long getBytesFromStorage() {
    return fromStorage.sum();
  }

  @Override
  public long getBytesBypassed() {
    return bypassed.sum();
  }

  @Override
  public long getEvictions() {
    return evictions.sum();
  }

  @Override
  public long getCachedBytes() {
    return cached.sum();
  }

  @Override
  public long getWorkingSetBytes() {
    return shadow.reads().workingSetBytes();
  }
}
