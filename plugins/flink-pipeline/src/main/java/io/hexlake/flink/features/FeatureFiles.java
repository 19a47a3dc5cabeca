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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.util.PropertyUtil;

/** The files that one task writes until the next commit. All share the memory of one row group. */
final class FeatureFiles implements AutoCloseable {
  static final int MOST_OPEN = 32;

  private final Table table;
  private final Schema schema;
  private final OutputFileFactory names;
  private final long targetLength;
  private final RowGroup group;
  private final ColumnEncoder encoder;

  /** The one that has rested longest comes first. */
  private final Map<PartitionKey, IcebergFile> open = new LinkedHashMap<>(16, 0.75f, true);

  private final List<DataFile> finished = new ArrayList<>();

  FeatureFiles(Table table, FeatureSet features, ServiceArea area, OutputFileFactory names) {
    this.table = table;
    this.names = names;
    schema = TableShape.writtenColumns(table, features);
    Map<String, String> properties = table.properties();
    targetLength =
        PropertyUtil.propertyAsLong(
            properties, WRITE_TARGET_FILE_SIZE_BYTES, WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    group = new RowGroup(features, area);
    encoder = new ColumnEncoder(PropertyUtil.propertyAsInt(properties, PARQUET_COMPRESSION_LEVEL, 1));
  }

  /** Computes and writes the features of these windows. Returns the number of rows. */
  long write(PartitionKey partition, List<TileWindow> windows) throws IOException {
    long rows = 0;
    for (TileWindow window : windows) {
      if (group.isFull()) {
        rows += writeGroup(partition);
      }
      group.add(window);
    }
    return group.rows() == 0 ? rows : rows + writeGroup(partition);
  }

  void finish(PartitionKey partition) throws IOException {
    IcebergFile file = open.remove(partition);
    if (file != null) {
      finished.add(file.finish());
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
    for (IcebergFile file : open.values()) {
      file.discard();
    }
    finished.forEach(file -> table.io().deleteFile(file.location()));
  }

  private int writeGroup(PartitionKey partition) throws IOException {
    if (!open.containsKey(partition)) {
      if (open.size() == MOST_OPEN) {
        finish(open.keySet().iterator().next());
      }
      open.put(partition, new IcebergFile(table, schema, partition, names));
    }
    int rows = group.rows();
    IcebergFile file = open.get(partition);
    group.moveTo(file, encoder);
    if (file.length() >= targetLength) {
      finish(partition);
    }
    return rows;
  }
}
