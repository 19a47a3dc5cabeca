package io.hexlake.queries.gateway;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rest.handler.HandlerRequest;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;
import org.apache.flink.table.gateway.api.SqlGatewayService;
import org.apache.flink.table.gateway.rest.SqlGatewayRestEndpoint;
import org.apache.flink.table.gateway.rest.handler.statement.FetchResultsHandler;
import org.apache.flink.table.gateway.rest.header.statement.FetchResultsHeaders;
import org.apache.flink.table.gateway.rest.message.statement.FetchResultsResponseBody;
import org.apache.flink.table.gateway.rest.util.SqlGatewayRestAPIVersion;
import org.apache.flink.util.ConfigurationException;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.concurrent.FutureUtils;

/** Flink's REST endpoint, except that a request for rows may wait without blocking others. */
final class QueryEndpoint extends SqlGatewayRestEndpoint {
  private final ExecutorService waiters =
      Executors.newCachedThreadPool(new ExecutorThreadFactory("query-fetcher"));

  QueryEndpoint(Configuration configuration, SqlGatewayService service)
      throws IOException, ConfigurationException {
    super(configuration, service);
  }

  @Override
  protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
      CompletableFuture<String> address) {
    var handlers = super.initializeHandlers(address);
    for (var handler : handlers) {
      if (handler.f0 instanceof FetchResultsHeaders headers) {
        handler.f1 = new WaitingHandler(service, responseHeaders, headers, waiters);
      }
    }
    return handlers;
  }

  private static final class WaitingHandler extends FetchResultsHandler {
    private final ExecutorService waiters;

    WaitingHandler(
        SqlGatewayService service,
        Map<String, String> responseHeaders,
        FetchResultsHeaders headers,
        ExecutorService waiters) {
      super(service, responseHeaders, headers);
      this.waiters = waiters;
    }

    @Override
    protected CompletableFuture<FetchResultsResponseBody> handleRequest(
        SqlGatewayRestAPIVersion version, HandlerRequest<EmptyRequestBody> request) {
      return FutureUtils.supplyAsync(() -> super.handleRequest(version, request).get(), waiters);
    }
  }
}
