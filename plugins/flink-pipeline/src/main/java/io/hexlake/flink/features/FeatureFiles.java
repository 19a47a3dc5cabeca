package io.hexlake.flink.features;

import static org.apache.iceberg.TableProperties.PARQUET_COMPRESSION_LEVEL;
import static org.apache.iceberg.TableProperties.WRITE_TARGET_FILE_SIZE_BYTES;
import static org.apache.iceberg.TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT;

import io.hexlake.core.area.ServiceArea;
import io.hexlake.core.tile.FeatureSet;
import io.hexlake.parquet.ColumnEncoder;
import io.hexlake.parquet.IcebergFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.PropertyUtil;

/** The files that one task writes until the next commit. All share the memory of one block. */
final class FeatureFiles implements AutoCloseable {
  static final int MOST_OPEN = 200;

  private record OpenFile(IcebergFile file, RowTally tally) {}

  private final Table table;
  private final Schema schema;
  private final OutputFileFactory names;
  private final long targetLength;
  private final RowBlock block;
  private final ColumnEncoder encoder;

  /** The one that has rested longest comes first. */
  private final Map<PartitionKey, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);

  private final List<DataFile> finished = new ArrayList<>();

  FeatureFiles(
      Table table, FeatureSet features, ServiceArea area, RowOrder order, OutputFileFactory names) {
    this.table = table;
    this.names = names;
    schema = TableShape.writtenColumns(table, features);
    Map<String, String> properties = table.properties();
    targetLength =
        PropertyUtil.propertyAsLong(
            properties, WRITE_TARGET_FILE_SIZE_BYTES, WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    block = new RowBlock(features, area, order);
    encoder =
        new ColumnEncoder(PropertyUtil.propertyAsInt(properties, PARQUET_COMPRESSION_LEVEL, 1));
  }

  /** Computes and writes the features of these windows. Returns the number of rows. */
  long write(PartitionKey partition, List<TileWindow> windows) throws IOException {
    long written = 0;
    Iterator<TileWindow> remaining = windows.iterator();
    while (remaining.hasNext()) {
      written += writeBlock(partition, remaining);
    }
    return written;
  }

  void finish(PartitionKey partition) throws IOException {
    OpenFile own = open.remove(partition);
    if (own != null) {
      finished.add(own.file.finish(own.tally.asNotes()));
    }
  }

  /** From here on the files belong to the caller. */
  List<DataFile> finishAll() throws IOException {
    for (PartitionKey partition : List.copyOf(open.keySet())) {
      finish(partition);
    }
    List<DataFile> files = List.copyOf(finished);
    finished.clear();
    return files;
  }

  /** Deletes what no commit will name. */
  @Override
  public void close() throws IOException {
    encoder.close();
    for (OpenFile own : open.values()) {
      own.file.discard();
    }
    finished.forEach(file -> table.io().deleteFile(file.location()));
  }

  private int writeBlock(PartitionKey partition, Iterator<TileWindow> windows) throws IOException {
    int written = 0;
    while (windows.hasNext() && !block.isFull()) {
      TileWindow window = windows.next();
      int rows = block.add(window);
      if (rows > 0) {
        fileOf(partition).tally.add(window, rows);
        written += rows;
      }
    }
    if (written > 0) {
      IcebergFile file = fileOf(partition).file;
      block.moveTo(file, encoder);
      if (file.length() >= targetLength) {
        finish(partition);
      }
    }
    return written;
  }

  private OpenFile fileOf(PartitionKey partition) throws IOException {
    if (!open.containsKey(partition)) {
      if (open.size() == MOST_OPEN) {
        finish(open.keySet().iterator().next());
      }
      IcebergFile file = new IcebergFile(table, schema, partition, names);
      open.put(partition, new OpenFile(file, new RowTally()));
    }
    return open.get(partition);
  }
}
