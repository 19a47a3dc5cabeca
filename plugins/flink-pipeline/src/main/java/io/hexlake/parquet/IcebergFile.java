package io.hexlake.parquet;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ParquetProperties;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.iceberg.shaded.org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.iceberg.shaded.org.apache.parquet.io.OutputFile;
import org.apache.iceberg.shaded.org.apache.parquet.io.PositionOutputStream;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;

/** A data file of an Iceberg table, which is written one whole row group at a time. */
public final class IcebergFile {
  public interface Columns {
    void write(String name, ColumnEncoder.Chunk chunk) throws IOException;
  }

  private final Table table;
  private final Schema schema;
  private final StructLike partition;
  private final String location;
  private final org.apache.iceberg.io.PositionOutputStream stream;
  private final List<ColumnDescriptor> descriptors;
  private final ParquetFileWriter file;

  /** The schema holds those of the table's columns that are written. */
  public IcebergFile(Table table, Schema schema, StructLike partition, OutputFileFactory names)
      throws IOException {
    this.table = table;
    this.schema = schema;
    this.partition = partition;
    var output =
        table.spec().isPartitioned()
            ? names.newOutputFile(table.spec(), partition)
            : names.newOutputFile();
    location = output.encryptingOutputFile().location();
    stream = output.encryptingOutputFile().createOrOverwrite();
    MessageType type = ParquetSchemaUtil.convert(schema, "table");
    descriptors = type.getColumns();
    ParquetProperties defaults = ParquetProperties.builder().build();
    file =
        new ParquetFileWriter(
            new Opened(stream), type, ParquetFileWriter.Mode.CREATE, 0, 0, null, defaults);
    file.start();
  }

  public void writeRowGroup(int rows, Columns columns) throws IOException {
    file.startBlock(rows);
    for (ColumnDescriptor column : descriptors) {
      String name = schema.findColumnName(column.getPrimitiveType().getId().intValue());
      columns.write(name, new ColumnEncoder.Chunk(file, column, rows));
    }
    file.endBlock();
  }

  public long length() throws IOException {
    return stream.getPos();
  }

  /** The notes go into the footer. */
  public DataFile finish(Map<String, String> notes) throws IOException {
    Map<String, String> metadata = new HashMap<>(notes);
    metadata.put("iceberg.schema", SchemaParser.toJson(schema));
    file.end(metadata);
    ParquetMetadata footer = file.getFooter();
    return DataFiles.builder(table.spec())
        .withPath(location)
        .withFormat(FileFormat.PARQUET)
        .withPartition(table.spec().isPartitioned() ? partition : null)
        .withFileSizeInBytes(stream.storedLength())
        .withMetrics(
            ParquetUtil.footerMetrics(footer, Stream.empty(), MetricsConfig.forTable(table)))
        .withSplitOffsets(ParquetUtil.getSplitOffsets(footer))
        .build();
  }

  public void discard() throws IOException {
    stream.close();
    table.io().deleteFile(location);
  }

  /** Iceberg's stream, as Parquet takes it. */
  private record Opened(org.apache.iceberg.io.PositionOutputStream stream) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      return new DelegatingPositionOutputStream(stream) {
        @Override
        public long getPos() throws IOException {
          return stream.getPos();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
