package org.apache.flink.metrics.prometheus;

import io.prometheus.client.exporter.HTTPServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.Properties;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/**
 * Flink's Prometheus reporter with a {@code host} option. The stock one listens on every network
 * interface. This class is in Flink's package because the registry is visible only there.
 */
public final class BoundPrometheusReporter extends AbstractPrometheusReporter {
  private HTTPServer server;

  @Override
  public void open(MetricConfig config) {
    super.open(config);
    String host = config.getString("host", "127.0.0.1");
    try {
      server =
          new HTTPServer(new InetSocketAddress(host, config.getInteger("port", 9249)), registry);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot serve metrics on " + host, e);
    }
  }

  @Override
  public void close() {
    if (server != null) {
      server.stop();
    }
    super.close();
  }

  /** Loads the reporter only when asked, so that our jar also works without Flink's. */
  public static final class Factory implements MetricReporterFactory {
    @Override
    public MetricReporter createMetricReporter(Properties properties) {
      return new BoundPrometheusReporter();
    }
  }
}
