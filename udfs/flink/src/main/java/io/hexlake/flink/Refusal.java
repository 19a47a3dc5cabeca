package io.hexlake.flink;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.hexlake.core.namespaces.Namespaces;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;

/**
 * {@code hexlake_refusal(product, event_time, received_at, namespaces)}: too_old, blocked or NULL.
 * The namespaces are read from their address when a task first needs them, and are never used once
 * they are 30 seconds old.
 */
public final class Refusal extends ScalarFunction {
  private static final long serialVersionUID = 1L;

  private transient LoadingCache<String, Namespaces> byAddress;

  /** The cache's last answer, which serves for the rest of its millisecond. */
  private transient Namespaces namespaces;

  private transient StringData askedFor;
  private transient long askedAt;

  @Override
  public void open(FunctionContext context) {
    byAddress =
        Caffeine.newBuilder()
            // In the background, so that a steady stream never waits for the object store.
            .refreshAfterWrite(Duration.ofSeconds(5))
            .expireAfterWrite(Duration.ofSeconds(30))
            .build(Refusal::read);
  }

  @SuppressWarnings("ReferenceEquality") // a literal is the same object in every call
  public String eval(
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData product,
      @DataTypeHint(value = "TIMESTAMP_LTZ(6)", bridgedTo = TimestampData.class)
          TimestampData eventTime,
      @DataTypeHint(value = "TIMESTAMP_LTZ(6)", bridgedTo = TimestampData.class)
          TimestampData receivedAt,
      @DataTypeHint(value = "STRING", bridgedTo = StringData.class) StringData address) {
    if (product == null || eventTime == null || receivedAt == null || address == null) {
      return null;
    }
    long now = System.currentTimeMillis();
    if (now != askedAt || address != askedFor) {
      namespaces = byAddress.get(address.toString());
      askedAt = now;
      askedFor = address;
    }
    long age = receivedAt.getMillisecond() - eventTime.getMillisecond();
    return namespaces.acceptsAll() ? null : namespaces.refusal(product.toString(), age);
  }

  private static Namespaces read(String address) throws IOException {
    Path path = new Path(address);
    try (InputStream in = path.getFileSystem().open(path)) {
      return new Namespaces(in.readAllBytes());
    }
  }
}
