package io.hexlake.queries;

import java.util.concurrent.CompletableFuture;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;

/** Makes {@code execution.target: short-query} work. */
public final class QueryExecutorFactory implements PipelineExecutorFactory {
  public static final String NAME = "short-query";

  @Override
  public String getName() {
    return NAME;
  }

  @Override
  public boolean isCompatibleWith(Configuration configuration) {
    return getName().equals(configuration.get(DeploymentOptions.TARGET));
  }

  @Override
  public PipelineExecutor getExecutor(Configuration unused) {
    return (pipeline, configuration, loader) ->
        CompletableFuture.completedFuture(
            QueryCluster.get(configuration)
                .submit(
                    PipelineExecutorUtils.getStreamGraph(pipeline, configuration),
                    configuration,
                    loader));
  }
}
