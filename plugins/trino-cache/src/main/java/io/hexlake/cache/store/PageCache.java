package io.hexlake.cache.store;

import alluxio.client.file.cache.CacheManager;
import alluxio.client.file.cache.CacheManagerOptions;
import alluxio.client.file.cache.PageId;
import alluxio.client.file.cache.store.PageStoreDir;
import alluxio.conf.AlluxioProperties;
import alluxio.conf.InstancedConfiguration;
import alluxio.conf.PropertyKey;
import io.airlift.log.Logger;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;

/**
 * Alluxio's page store, made safe to trust: no fault of the folder throws, and a page is served
 * only if it matches the checksum that is stored after it. Alluxio itself has no checksums.
 */
public final class PageCache implements AutoCloseable {
  private static final Logger LOG = Logger.get(PageCache.class);
  private static final int CHECKSUM_BYTES = Integer.BYTES;

  /** After a failure, no page is written for this long, which keeps a bad disk out of the log. */
  private static final long PAUSE_MILLIS = 5_000;

  private final Path folder;
  private final long capacity;
  private final int pageSize;
  private final Figures figures;
  private final LongSupplier clock;
  private final LongAdder damagedPages = new LongAdder();

  private volatile CacheManager store;
  private volatile String problem;
  private volatile long failedAt;

  public PageCache(Path folder, long capacity, int pageSize, Figures figures, LongSupplier clock) {
    this.folder = folder;
    this.capacity = capacity;
    this.pageSize = pageSize;
    this.figures = figures;
    this.clock = clock;
    open();
  }

  public long damagedPages() {
    return damagedPages.sum();
  }

  /** Why the last page could not be written. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  int pageSize() {
    return pageSize;
  }

  /** Returns an array that begins with the page, or null. */
  byte[] get(FileKey file, long index, int length) {
    if (store == null) {
      return null;
    }
    PageId id = new PageId(file.id(), index);
    byte[] page = new byte[length + CHECKSUM_BYTES];
    int read = store.get(id, page.length, page, 0);
    if (read == page.length
        && ByteBuffer.wrap(page).getInt(length) == checksum(file, index, page, length)) {
      return page;
    }
    if (read != 0) {
      damagedPages.increment();
      store.delete(id);
    }
    return null;
  }

  void put(FileKey file, long index, byte[] source, int offset, int length) {
    boolean isPaused = problem != null && clock.getAsLong() - failedAt < PAUSE_MILLIS;
    if (isPaused || (store == null && !open())) {
      return;
    }
    byte[] page = Arrays.copyOfRange(source, offset, offset + length + CHECKSUM_BYTES);
    ByteBuffer.wrap(page).putInt(length, checksum(file, index, page, length));
    PageId id = new PageId(file.id(), index);
    // The first try can fail because another thread has just removed the file's emptied folder.
    boolean isStored = store.put(id, page);
    if (isStored || store.put(id, page)) {
      problem = null;
    } else {
      fail("cannot write to " + folder);
    }
  }

  @Override
  public void close() {
    try {
      if (store != null) {
        store.close();
      }
    } catch (Exception e) {
      LOG.warn(e, "The cache in %s did not close", folder);
    }
  }

  /** Returns once the pages of an earlier run are known. */
  private synchronized boolean open() {
    if (store != null) {
      return true;
    }
    AlluxioProperties properties = new AlluxioProperties();
    properties.set(PropertyKey.USER_CLIENT_CACHE_SIZE, capacity + "B");
    properties.set(PropertyKey.USER_CLIENT_CACHE_PAGE_SIZE, (pageSize + CHECKSUM_BYTES) + "B");
    properties.set(PropertyKey.USER_CLIENT_CACHE_ASYNC_RESTORE_ENABLED, false);
    properties.set(PropertyKey.USER_CLIENT_CACHE_ASYNC_WRITE_ENABLED, false);
    properties.set(PropertyKey.USER_CLIENT_CACHE_EVICTOR_CLASS, ReuseEvictor.class);
    InstancedConfiguration configuration = new InstancedConfiguration(properties);
    try {
      CacheManagerOptions options = CacheManagerOptions.create(configuration);
      // Not as a property, where a comma would split it. Alluxio deletes what it finds in there.
      options
          .getPageStoreOptions()
          .getFirst()
          .setRootDir(Files.createDirectories(folder.resolve("pages")));
      var pages = new CountingMetaStore(PageStoreDir.createPageStoreDirs(options), figures);
      store = CacheManager.Factory.create(configuration, options, pages);
    } catch (IOException | RuntimeException e) {
      fail("cannot open %s: %s".formatted(folder, e));
    }
    return store != null;
  }

  private void fail(String cause) {
    failedAt = clock.getAsLong();
    if (!cause.equals(problem)) {
      LOG.error("Queries read from storage, because the cache %s", cause);
    }
    problem = cause;
  }

  /** It covers the page's name too, so a whole page in the wrong place is not served either. */
  private static int checksum(FileKey file, long index, byte[] page, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(ByteBuffer.allocate(2 * Long.BYTES).putLong(file.hash()).putLong(index).flip());
    checksum.update(page, 0, length);
    return (int) checksum.getValue();
  }
}
