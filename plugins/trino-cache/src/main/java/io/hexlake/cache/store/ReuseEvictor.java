package io.hexlake.cache.store;

import alluxio.client.file.cache.PageId;
import alluxio.client.file.cache.evictor.CacheEvictor;
import alluxio.client.file.cache.evictor.CacheEvictorOptions;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A page that was read once makes room before one that was read again, so that a scan cannot flush
 * what dashboards read. Alluxio's own evictor by frequency would keep yesterday's pages for good.
 */
public final class ReuseEvictor implements CacheEvictor {
  /** The rest is where new pages wait for their second read. */
  private static final double MOST_SHARE_REUSED = 0.7;

  // Both have the least recently used first.
  private final SequencedSet<PageId> onTrial = new LinkedHashSet<>();
  private final SequencedSet<PageId> reused = new LinkedHashSet<>();

  /** Alluxio calls this. */
  public ReuseEvictor(CacheEvictorOptions unused) {}

  @Override
  public synchronized void updateOnPut(PageId page) {
    reused.remove(page);
    onTrial.addLast(page);
  }

  @Override
  public synchronized void updateOnGet(PageId page) {
    onTrial.remove(page);
    reused.addLast(page);
  }

  @Override
  public synchronized void updateOnDelete(PageId page) {
    onTrial.remove(page);
    reused.remove(page);
  }

  @Override
  public PageId evict() {
    return evictMatching(page -> true);
  }

  @Override
  public synchronized PageId evictMatching(Predicate<PageId> mayGo) {
    boolean hasManyReused = reused.size() > MOST_SHARE_REUSED * (reused.size() + onTrial.size());
    Stream<PageId> first = (hasManyReused ? reused : onTrial).stream();
    Stream<PageId> second = (hasManyReused ? onTrial : reused).stream();
    return Stream.concat(first, second).filter(mayGo).findFirst().orElse(null);
  }

  @Override
  public synchronized void reset() {
    onTrial.clear();
    reused.clear();
  }
}
