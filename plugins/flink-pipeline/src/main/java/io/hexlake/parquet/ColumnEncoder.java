package io.hexlake.parquet;

import static io.hexlake.core.Arguments.checkRange;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.Encoding;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DictionaryPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.statistics.Statistics;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;

/**
 * Writes whole columns of a row group, each as one page. Parquet's own writers take one value at a
 * time, at ten times the cost.
 *
 * <p>Not thread-safe: an instance reuses its buffers.
 */
public final class ColumnEncoder implements AutoCloseable {
  /** A column's place in a row group that has been started. */
  public record Chunk(ParquetFileWriter file, ColumnDescriptor column, int rows) {
    private boolean isOptional() {
      return column.getMaxDefinitionLevel() > 0;
    }
  }

  private final Page page = new Page();
  private final FloatDictionary dictionary = new FloatDictionary();
  private final ZstdCompressCtx zstd = new ZstdCompressCtx();
  private byte[] compressed = new byte[0];
  private char[] indexes = new char[0];
  private float[] present = new float[0];

  public ColumnEncoder(int compressionLevel) {
    zstd.setLevel(compressionLevel);
  }

  /** NaN is written as NULL. The column gets no statistics, since queries skip rows by keys. */
  public void writeFloats(Chunk chunk, float[] values, boolean mayHaveNulls) throws IOException {
    int count = mayHaveNulls ? gatherPresent(values, chunk.rows) : chunk.rows;
    if (count < chunk.rows && !chunk.isOptional()) {
      throw new IllegalArgumentException("The column " + chunk.column + " takes no NULL");
    }
    float[] stored = count < chunk.rows ? present : values;
    start(chunk);
    boolean hasDictionary = dictionary.fill(stored, count);
    if (hasDictionary) {
      dictionary.putEntries(page);
      writeDictionary(chunk, dictionary.size());
    }
    ByteBuffer bytes = page.begin(Page.groupsOfEight(chunk.rows) * (1 + 8 * Float.BYTES));
    if (count < chunk.rows) {
      page.putPresence(values, chunk.rows);
    } else if (chunk.isOptional()) {
      page.putAllPresent(chunk.rows);
    }
    if (hasDictionary) {
      dictionary.putIndexes(page);
    } else {
      bytes.asFloatBuffer().put(stored, 0, count);
      bytes.position(bytes.position() + count * Float.BYTES);
    }
    Encoding encoding = hasDictionary ? Encoding.RLE_DICTIONARY : Encoding.PLAIN;
    finish(chunk, encoding, Statistics.noopStats(chunk.column.getPrimitiveType()));
  }

  public void writeLongs(Chunk chunk, long[] values) throws IOException {
    Statistics<?> statistics = Statistics.createStats(chunk.column.getPrimitiveType());
    for (int row = 0; row < chunk.rows; row++) {
      statistics.updateStats(values[row]);
    }
    start(chunk);
    ByteBuffer bytes = beginWithoutNulls(chunk, chunk.rows * Long.BYTES);
    bytes.asLongBuffer().put(values, 0, chunk.rows);
    bytes.position(bytes.position() + chunk.rows * Long.BYTES);
    finish(chunk, Encoding.PLAIN, statistics);
  }

  /**
   * Each row has the key at its place in the list. The keys are all of the type Long, or all of the
   * type String, and at most 65,536 of them differ.
   */
  public void writeKeys(Chunk chunk, List<?> keys, int[] places) throws IOException {
    Map<Object, Integer> entries = new LinkedHashMap<>();
    int[] entryByPlace = new int[keys.size()];
    Arrays.fill(entryByPlace, -1);
    if (indexes.length < chunk.rows + Page.GROUP) {
      indexes = new char[chunk.rows + Page.GROUP];
    }
    for (int row = 0; row < chunk.rows; row++) {
      int place = places[row];
      if (entryByPlace[place] < 0) {
        entryByPlace[place] = entries.computeIfAbsent(keys.get(place), absent -> entries.size());
      }
      indexes[row] = (char) entryByPlace[place];
    }
    checkRange("number of keys", entries.size(), 1, 1 << Character.SIZE);
    Statistics<?> statistics = Statistics.createStats(chunk.column.getPrimitiveType());
    start(chunk);
    putEntries(List.copyOf(entries.keySet()), statistics);
    writeDictionary(chunk, entries.size());
    beginWithoutNulls(chunk, (chunk.rows + Page.GROUP) * Character.BYTES);
    page.putIndexes(indexes, chunk.rows, entries.size());
    finish(chunk, Encoding.RLE_DICTIONARY, statistics);
  }

  @Override
  public void close() {
    zstd.close();
  }

  private void putEntries(List<Object> values, Statistics<?> statistics) {
    int mostBytesOfACharacter = 3;
    int room = 0;
    for (Object value : values) {
      room +=
          Long.BYTES + (value instanceof String text ? mostBytesOfACharacter * text.length() : 0);
    }
    ByteBuffer bytes = page.begin(room);
    for (Object value : values) {
      if (value instanceof Long number) {
        statistics.updateStats(number.longValue());
        bytes.putLong(number);
      } else {
        Binary text = Binary.fromString((String) value);
        statistics.updateStats(text);
        bytes.putInt(text.length()).put(text.getBytes());
      }
    }
  }

  private int gatherPresent(float[] values, int rows) {
    if (present.length < rows) {
      present = new float[values.length];
    }
    int count = 0;
    for (int row = 0; row < rows; row++) {
      present[count] = values[row];
      count += Float.isNaN(values[row]) ? 0 : 1;
    }
    return count;
  }

  private ByteBuffer beginWithoutNulls(Chunk chunk, int length) {
    ByteBuffer bytes = page.begin(length);
    if (chunk.isOptional()) {
      page.putAllPresent(chunk.rows);
    }
    return bytes;
  }

  private static void start(Chunk chunk) throws IOException {
    chunk.file.startColumn(chunk.column, chunk.rows, CompressionCodecName.ZSTD);
  }

  private void writeDictionary(Chunk chunk, int size) throws IOException {
    chunk.file.writeDictionaryPage(
        new DictionaryPage(compress(), page.length(), size, Encoding.PLAIN));
  }

  @SuppressWarnings("deprecation") // the form without an index of pages, of which there is one
  private void finish(Chunk chunk, Encoding encoding, Statistics<?> statistics) throws IOException {
    chunk.file.writeDataPage(
        chunk.rows, page.length(), compress(), statistics, Encoding.RLE, Encoding.RLE, encoding);
    chunk.file.endColumn();
  }

  private BytesInput compress() {
    int room = (int) Zstd.compressBound(page.length());
    if (compressed.length < room) {
      compressed = new byte[room];
    }
    int length = zstd.compressByteArray(compressed, 0, room, page.array(), 0, page.length());
    return BytesInput.from(compressed, 0, length);
  }
}
