package io.hexlake.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.hexlake.core.area.PolygonArea;
import io.hexlake.core.area.ServiceArea;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.flink.core.fs.Path;
import org.apache.flink.table.data.StringData;

/** Reads service areas through Flink's file systems, so that workers need no shared disk. */
public final class ServiceAreas implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final LoadingCache<String, ServiceArea> CACHE =
      Caffeine.newBuilder().maximumSize(4).build(ServiceAreas::read);

  private transient StringData lastAddress;
  private transient ServiceArea lastArea;

  /**
   * Takes the address of a file of well-known text, or an empty string for the whole globe. The
   * file is read once per process, so a changed area needs a new address.
   */
  @SuppressWarnings("ReferenceEquality") // a literal is the same object in every call
  public ServiceArea at(StringData address) {
    if (address != lastAddress) {
      String text = address.toString();
      lastArea = text.isEmpty() ? ServiceArea.EVERYWHERE : CACHE.get(text);
      lastAddress = address;
    }
    return lastArea;
  }

  private static ServiceArea read(String address) {
    Path path = new Path(address);
    try (InputStream in = path.getFileSystem().open(path)) {
      return new PolygonArea(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the service area at " + address, e);
    }
  }
}
