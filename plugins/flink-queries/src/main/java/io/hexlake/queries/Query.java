package io.hexlake.queries;

import static io.hexlake.queries.QueryCluster.ASK_TIMEOUT;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.blob.BlobClient;
import org.apache.flink.runtime.client.ClientUtils;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationRequest;
import org.apache.flink.streaming.api.operators.collect.CollectCoordinationResponse;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.util.SerializedValue;
import org.apache.flink.util.concurrent.FutureUtils;

/** One job, from its place in the queue to its result. */
public final class Query implements JobClient, CoordinationRequestGateway {
  /**
   * Flink's reader of results asks for the status, then for rows, and sleeps 100 ms if there are
   * none. The status is held back this long, so a short query is seen to end the moment it does.
   * For the reader, which is the first to ask, the time in the queue does not count.
   */
  private static final long MILLIS_STATUS_WAITS = 1_000;

  private final StreamGraph graph;
  private final DispatcherGateway dispatcher;
  private final ClassLoader loader;
  private final Configuration configuration;
  private final boolean hasReader;
  private final long createdAt = System.nanoTime();
  private final CompletableFuture<JobResult> result = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = result.handle((value, failure) -> null);
  private final CompletableFuture<Void> statusDue =
      ended.copy().completeOnTimeout(null, MILLIS_STATUS_WAITS, TimeUnit.MILLISECONDS);
  private final CompletableFuture<Void> rowsDue = ended.copy();
  private final AtomicBoolean wasAsked = new AtomicBoolean();

  private volatile long readAt = createdAt;
  private volatile CompletableFuture<?> submitted;
  private volatile String whyStopped;

  Query(
      StreamGraph graph,
      DispatcherGateway dispatcher,
      Configuration configuration,
      ClassLoader loader) {
    this.graph = graph;
    this.dispatcher = dispatcher;
    this.configuration = configuration;
    this.loader = loader;
    hasReader = hasReader(graph);
  }

  /** Whether it gives rows to a client, instead of writing them. */
  static boolean hasReader(StreamGraph graph) {
    return graph.getStreamNodes().stream()
        .anyMatch(node -> node.getOperatorFactory() instanceof CollectSinkOperatorFactory);
  }

  /** Never fails. By then, the job holds no slot or is giving them back. */
  public CompletableFuture<Void> ended() {
    return ended;
  }

  /** Never fails. Before then, there is no use in looking for rows. */
  public CompletableFuture<Void> rowsDue() {
    return rowsDue;
  }

  /** A client has asked for rows, so the query is not abandoned. */
  public void touch() {
    readAt = System.nanoTime();
  }

  synchronized void start() {
    if (ended.isDone()) {
      return;
    }
    var unused = rowsDue.completeOnTimeout(null, MILLIS_STATUS_WAITS, TimeUnit.MILLISECONDS);
    try {
      uploadUserJars();
      submitted = dispatcher.submitJob(graph, ASK_TIMEOUT);
      Duration longest = configuration.get(QueryOptions.TIMEOUT).plus(ASK_TIMEOUT);
      FutureUtils.forward(
          submitted.thenCompose(accepted -> dispatcher.requestJobResult(getJobID(), longest)),
          result);
    } catch (Exception e) {
      result.completeExceptionally(e);
    }
  }

  private void uploadUserJars() throws Exception {
    if (!graph.getUserJars().isEmpty() || !graph.getUserArtifacts().isEmpty()) {
      var address =
          new InetSocketAddress(
              dispatcher.getHostname(), dispatcher.getBlobServerPort(ASK_TIMEOUT).get());
      ClientUtils.extractAndUploadExecutionPlanFiles(
          graph, () -> new BlobClient(address, configuration));
    }
  }

  void stopIfOverdue() {
    Duration timeout = configuration.get(QueryOptions.TIMEOUT);
    Duration patience = configuration.get(QueryOptions.ABANDONED_AFTER);
    if (System.nanoTime() - createdAt > timeout.toNanos()) {
      stop(
          "The query timed out after %d s%s. To allow more: SET '%s' = '1h'"
              .formatted(
                  timeout.toSeconds(),
                  submitted == null ? " in the queue" : "",
                  QueryOptions.TIMEOUT.key()));
    } else if (hasReader && System.nanoTime() - readAt > patience.toNanos()) {
      stop(
          "The query was abandoned: nobody asked for its rows for %d s."
              .formatted(patience.toSeconds()));
    }
  }

  private synchronized void stop(String why) {
    if (whyStopped != null) {
      return;
    }
    whyStopped = why;
    if (submitted == null) {
      result.completeExceptionally(new IllegalStateException(why));
    } else {
      var unused = submitted.thenCompose(accepted -> dispatcher.cancelJob(getJobID(), ASK_TIMEOUT));
    }
  }

  @Override
  public JobID getJobID() {
    return graph.getJobID();
  }

  @Override
  public CompletableFuture<JobStatus> getJobStatus() {
    return (wasAsked.getAndSet(true) ? statusDue : rowsDue)
        .thenApply(
            due -> {
              if (!result.isDone()) {
                return submitted == null ? JobStatus.INITIALIZING : JobStatus.RUNNING;
              }
              return !result.isCompletedExceptionally() && result.join().isSuccess()
                  ? JobStatus.FINISHED
                  : JobStatus.FAILED;
            });
  }

  @Override
  public CompletableFuture<Void> cancel() {
    stop("The query was cancelled.");
    return ended.copy();
  }

  @Override
  public CompletableFuture<JobExecutionResult> getJobExecutionResult() {
    return result.thenApply(
        outcome -> {
          if (!outcome.isSuccess() && whyStopped != null) {
            throw new IllegalStateException(whyStopped);
          }
          try {
            return outcome.toJobExecutionResult(loader);
          } catch (Exception e) {
            throw new CompletionException(e);
          }
        });
  }

  @Override
  public CompletableFuture<Map<String, Object>> getAccumulators() {
    return getJobExecutionResult().thenApply(JobExecutionResult::getAllAccumulatorResults);
  }

  @Override
  public CompletableFuture<CoordinationResponse> sendCoordinationRequest(
      String operator, CoordinationRequest request) {
    // A job that has just ended has no rows to give. Its result will tell.
    var none =
        new CollectCoordinationResponse(
            ((CollectCoordinationRequest) request).getVersion(), -1, List.of());
    if (ended.isDone()) {
      return CompletableFuture.completedFuture(none);
    }
    try {
      return dispatcher
          .deliverCoordinationRequestToCoordinator(
              getJobID(), operator, new SerializedValue<>(request), ASK_TIMEOUT)
          .exceptionally(failure -> none);
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  @Override
  public CompletableFuture<String> stopWithSavepoint(
      boolean drain, String folder, SavepointFormatType format) {
    return triggerSavepoint(folder, format);
  }

  @Override
  public CompletableFuture<String> triggerSavepoint(String folder, SavepointFormatType format) {
    return CompletableFuture.failedFuture(
        new UnsupportedOperationException("A query has no savepoints"));
  }
}
