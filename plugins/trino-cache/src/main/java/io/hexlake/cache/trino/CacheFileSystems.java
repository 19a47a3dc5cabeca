package io.hexlake.cache.trino;

import io.hexlake.cache.store.Figures;
import io.hexlake.cache.store.PageCache;
import io.hexlake.cache.store.PagedFile;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoInputStream;
import io.trino.filesystem.cache.CacheFileSystem;
import io.trino.filesystem.cache.TrinoFileSystemCache;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Gives each split a file system that reads as the split's note says. */
record CacheFileSystems(
    IcebergFileSystemFactory iceberg, String nodeId, PageCache pages, Figures figures)
    implements IcebergFileSystemFactory {

  @Override
  public TrinoFileSystem create(ConnectorIdentity identity, Map<String, String> fileProperties) {
    Map<String, String> properties = new HashMap<>(fileProperties);
    Optional<SplitNote> found = SplitNote.takeFrom(properties);
    TrinoFileSystem storage = iceberg.create(identity, properties);
    if (found.isEmpty()) {
      return storage;
    }
    return new CacheFileSystem(
        storage,
        new SplitCache(purposeOf(found.get())),
        file -> Optional.of(file.location().toString()));
  }

  boolean isCachedHere(IcebergSplit split) {
    return purposeOf(split).filter(PagedFile.Purpose::isCached).isPresent();
  }

  /** For a file whose rows were found in memory. Trino would have read all of a small one. */
  void countAsReadFromCache(IcebergSplit split) {
    PagedFile.countAsReadFromCache(
        figures,
        purposeOf(split).orElseThrow(),
        split.getPath(),
        Math.toIntExact(split.getFileSize()));
  }

  private Optional<PagedFile.Purpose> purposeOf(IcebergSplit split) {
    return SplitNote.takeFrom(new HashMap<>(split.getFileIoProperties())).map(this::purposeOf);
  }

  private PagedFile.Purpose purposeOf(SplitNote note) {
    return new PagedFile.Purpose(note.table(), note.partition(), note.workers().contains(nodeId));
  }

  private final class SplitCache implements TrinoFileSystemCache {
    private final PagedFile.Purpose purpose;

    SplitCache(PagedFile.Purpose purpose) {
      this.purpose = purpose;
    }

    @Override
    public TrinoInput cacheInput(TrinoInputFile file, String location) throws IOException {
      long length = file.length();
      TrinoInput storage = file.newInput();
      return new Input(
          new PagedFile(pages, figures, purpose, location, length, storage::readFully),
          length,
          storage);
    }

    /** Only Avro is read as a stream. */
    @Override
    public TrinoInputStream cacheStream(TrinoInputFile file, String location) throws IOException {
      return file.newStream();
    }

    @Override
    public long cacheLength(TrinoInputFile file, String location) throws IOException {
      return file.length();
    }

    @Override
    public void expire(Location location) {}

    @Override
    public void expire(Collection<Location> locations) {}
  }

  private record Input(PagedFile file, long length, TrinoInput storage) implements TrinoInput {
    @Override
    public void readFully(long position, byte[] buffer, int offset, int count) throws IOException {
      file.readFully(position, buffer, offset, count);
    }

    @Override
    public int readTail(byte[] buffer, int offset, int wanted) throws IOException {
      int count = (int) Math.min(length, wanted);
      file.readFully(length - count, buffer, offset, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      storage.close();
    }
  }
}
