package io.hexlake.cache.store;

import io.hexlake.cache.policy.TableName;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.Objects;

/** One opened file, read through the cache or past it. Not thread-safe. */
public final class PagedFile {
  public interface Storage {
    void readFully(long position, byte[] buffer, int offset, int length) throws IOException;
  }

  /** What a file is read for. The partition is any hash that tells it from the table's others. */
  public record Purpose(TableName table, long partition, boolean isCached) {}

  private final PageCache cache;
  private final TableFigures figures;
  private final Purpose purpose;
  private final FileKey key;
  private final long fileLength;
  private final Storage storage;
  private final int pageSize;
  private final BitSet seenPages = new BitSet();

  public PagedFile(
      PageCache cache,
      Figures figures,
      Purpose purpose,
      String location,
      long fileLength,
      Storage storage) {
    this.cache = cache;
    this.figures = figures.of(purpose.table());
    this.purpose = purpose;
    this.key = FileKey.of(purpose.table(), location, fileLength);
    this.fileLength = fileLength;
    this.storage = storage;
    this.pageSize = cache.pageSize();
  }

  public void readFully(long position, byte[] buffer, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, buffer.length);
    if (position < 0 || position + length > fileLength) {
      throw new EOFException(
          "Cannot read %d bytes at %d of a file of %d".formatted(length, position, fileLength));
    }
    if (length == 0) {
      return;
    }
    int first = Math.toIntExact(position / pageSize);
    int end = Math.toIntExact(Math.ceilDiv(position + length, pageSize));
    tellShadow(first, end);
    if (!purpose.isCached()) {
      storage.readFully(position, buffer, offset, length);
      figures.bypassed.add(length);
      return;
    }
    Target target = new Target(position, ByteBuffer.wrap(buffer, offset, length).slice());
    int firstMissing = first;
    for (int page = first; page < end; page++) {
      byte[] cached = cache.get(key, page, lengthOf(page));
      if (cached != null) {
        fetch(firstMissing, page, target);
        firstMissing = page + 1;
        figures.fromCache.add(target.take(startOf(page), cached, lengthOf(page)));
      }
    }
    fetch(firstMissing, end, target);
  }

  /** Counts a read of a whole file, without making it. */
  public static void countAsReadFromCache(
      Figures figures, Purpose purpose, String location, int fileLength) {
    long file = FileKey.of(purpose.table(), location, fileLength).hash();
    TableFigures table = figures.of(purpose.table());
    table.shadow().add(purpose.partition(), file, 0, fileLength);
    table.fromCache.add(fileLength);
  }

  /** Neighbouring pages come in one request. */
  private void fetch(int first, int end, Target target) throws IOException {
    if (first == end) {
      return;
    }
    byte[] pages = new byte[Math.toIntExact(startOf(end) - startOf(first))];
    storage.readFully(startOf(first), pages, 0, pages.length);
    figures.fromStorage.add(target.take(startOf(first), pages, pages.length));
    for (int page = first; page < end; page++) {
      cache.put(key, page, pages, (page - first) * pageSize, lengthOf(page));
    }
  }

  /** Once for each page, or a single scan in small reads would look like one that repeats. */
  private void tellShadow(int first, int end) {
    for (int page = seenPages.nextClearBit(first);
        page < end;
        page = seenPages.nextClearBit(page)) {
      seenPages.set(page);
      figures.shadow().add(purpose.partition(), key.hash(), startOf(page), lengthOf(page));
    }
  }

  private long startOf(int page) {
    return Math.min(fileLength, (long) page * pageSize);
  }

  private int lengthOf(int page) {
    return (int) (startOf(page + 1) - startOf(page));
  }

  /** Where the bytes from a position on are wanted. */
  private record Target(long position, ByteBuffer buffer) {
    /** Copies what is wanted of the bytes that begin at {@code start}, and returns how many. */
    int take(long start, byte[] bytes, int length) {
      long from = Math.max(start, position);
      int count = (int) (Math.min(start + length, position + buffer.limit()) - from);
      buffer.put((int) (from - position), bytes, (int) (from - start), count);
      return count;
    }
  }
}
