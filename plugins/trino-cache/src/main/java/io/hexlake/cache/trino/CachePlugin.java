package io.hexlake.cache.trino;

import io.trino.spi.connector.ConnectorFactory;
import java.util.List;
import io.trino.spi.Plugin;
public final class CachePlugin implements Plugin {
  @Override
  public Iterable<ConnectorFactory> getConnectorFactories() {
    return List.of(new CachedIcebergFactory());
  }
}
