package io.hexlake.trino;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.airlift.slice.Slice;
import io.hexlake.core.area.PolygonArea;
import io.hexlake.core.area.ServiceArea;
import java.lang.ref.WeakReference;

/** Parses a service area's text once, though every row of a query comes with it. */
final class ServiceAreas {
  /** Rows share the text's bytes, so its place in memory spares a look at megabytes of it. */
  private record Seen(WeakReference<byte[]> bytes, int offset, int length, ServiceArea area) {
    @SuppressWarnings("ReferenceEquality")
    boolean isAt(Slice text) {
      return bytes.get() == text.byteArray()
          && offset == text.byteArrayOffset()
          && length == text.length();
    }
  }

  private static final LoadingCache<String, ServiceArea> CACHE =
      Caffeine.newBuilder().maximumSize(4).build(PolygonArea::new);
  private static final ThreadLocal<Seen> LAST = new ThreadLocal<>();

  private ServiceAreas() {}

  /** Takes well-known text, or an empty text for the whole globe. */
  static ServiceArea of(Slice text) {
    if (text.length() == 0) {
      return ServiceArea.EVERYWHERE;
    }
    Seen last = LAST.get();
    if (last == null || !last.isAt(text)) {
      ServiceArea area = Values.checked(() -> CACHE.get(text.toStringUtf8()));
      last =
          new Seen(
              new WeakReference<>(text.byteArray()), text.byteArrayOffset(), text.length(), area);
      LAST.set(last);
    }
    return last.area;
  }
}
