package io.hexlake.queries;

import io.hexlake.queries.iceberg.SmallQueries;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.DispatcherId;
import org.apache.flink.runtime.highavailability.HighAvailabilityServicesUtils;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcUtils;
import org.apache.flink.runtime.webmonitor.retriever.impl.RpcGatewayRetriever;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.apache.flink.util.concurrent.FixedRetryStrategy;

/**
 * The one connection of a gateway to its cluster, and its queries. It speaks Flink's RPC, where the
 * dispatcher answers as soon as a job has ended. The REST client would have to ask again and again.
 */
public final class QueryCluster {
  static final Duration ASK_TIMEOUT = Duration.ofSeconds(30);

  private static final long MILLIS_BETWEEN_CHECKS = 500;
  private static QueryCluster instance;

  private final Map<JobID, Query> queries = new ConcurrentHashMap<>();
  private final ExecutorService submitter =
      Executors.newFixedThreadPool(2, new ExecutorThreadFactory("query-submitter"));
  private final RpcGatewayRetriever<DispatcherId, DispatcherGateway> dispatchers;
  private final Admission admission;
  private final GeneratedCode code = new GeneratedCode();
  private final SmallQueries small = new SmallQueries();

  private QueryCluster(Configuration configuration) throws Exception {
    RpcSystem system = RpcSystem.load(configuration);
    String host = configuration.getString("sql-gateway.endpoint.rest.address", "localhost");
    RpcService rpc =
        RpcUtils.createRemoteRpcService(system, configuration, host, "0", host, Optional.empty());
    dispatchers =
        new RpcGatewayRetriever<>(
            rpc,
            DispatcherGateway.class,
            DispatcherId::fromUuid,
            new FixedRetryStrategy(1500, Duration.ofMillis(200)));
    HighAvailabilityServicesUtils.createHighAvailabilityServices(
            configuration,
            submitter,
            AddressResolution.NO_ADDRESS_RESOLUTION,
            system,
            failure -> {})
        .getDispatcherLeaderRetriever()
        .start(dispatchers);
    admission = new Admission(configuration.get(QueryOptions.QUEUE_LENGTH));
    var unused =
        Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("query-watcher"))
            .scheduleWithFixedDelay(this::check, 0, MILLIS_BETWEEN_CHECKS, TimeUnit.MILLISECONDS);
  }

  /** The first caller's configuration holds, which is the gateway's own. */
  public static synchronized QueryCluster get(Configuration configuration) throws Exception {
    if (instance == null) {
      instance = new QueryCluster(configuration);
    }
    return instance;
  }

  /** Empty once the query has ended. */
  public Optional<Query> query(JobID job) {
    return Optional.ofNullable(job).map(queries::get);
  }

  Query submit(StreamGraph graph, Configuration configuration, ClassLoader loader)
      throws Exception {
    QueryOptions.check(configuration);
    DispatcherGateway dispatcher =
        dispatchers
            .getNow()
            .orElseThrow(
                () -> new IllegalStateException("The cluster's JobManager does not answer."));
    code.splitIn(graph, configuration);
    small.serialize(graph, Query.hasReader(graph) ? configuration.get(QueryOptions.SMALL_ROWS) : 0);
    Admission.Ticket ticket = admission.enter(slotsOf(graph, configuration));
    Query query = new Query(graph, dispatcher, configuration, loader);
    queries.put(query.getJobID(), query);
    var unusedStart = ticket.admitted.thenRunAsync(query::start, submitter);
    var unusedEnd =
        query
            .ended()
            .thenRun(
                () -> {
                  queries.remove(query.getJobID());
                  admission.leave(ticket);
                });
    return query;
  }

  /** The tasks of a sharing group need as many slots as the widest of them. */
  private static int slotsOf(StreamGraph graph, Configuration configuration) {
    Map<String, Integer> widest = new HashMap<>();
    for (StreamNode node : graph.getStreamNodes()) {
      int parallelism =
          node.getParallelism() > 0
              ? node.getParallelism()
              : configuration.get(CoreOptions.DEFAULT_PARALLELISM);
      widest.merge(node.getSlotSharingGroup(), parallelism, Math::max);
    }
    return widest.values().stream().mapToInt(slots -> slots).sum();
  }

  private void check() {
    queries.values().forEach(Query::stopIfOverdue);
    var unused =
        dispatchers
            .getFuture()
            .thenCompose(dispatcher -> dispatcher.requestClusterOverview(ASK_TIMEOUT))
            .thenAccept(overview -> admission.resize(overview.getNumSlotsTotal()));
  }
}
