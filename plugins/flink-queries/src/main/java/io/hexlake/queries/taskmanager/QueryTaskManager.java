package io.hexlake.queries.taskmanager;

import io.hexlake.queries.PrivateFields;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.plugin.PluginManager;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.execution.librarycache.BlobLibraryCacheManager;
import org.apache.flink.runtime.taskexecutor.TaskExecutor;
import org.apache.flink.runtime.taskexecutor.TaskExecutorToServiceAdapter;
import org.apache.flink.runtime.taskexecutor.TaskManagerRunner;
import org.apache.flink.runtime.util.JvmShutdownSafeguard;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flink's TaskManager, where jobs without jars of their own share one class loader, as they do in
 * the JobManager. Flink keeps generated classes by their code and loader, so a job then finds those
 * of earlier jobs compiled and warm. No setting selects this.
 */
public final class QueryTaskManager {
  private static final Logger LOG = LoggerFactory.getLogger(QueryTaskManager.class);

  private QueryTaskManager() {}

  public static void main(String[] arguments) {
    JvmShutdownSafeguard.installAsShutdownHook(LOG);
    int status = 1;
    try {
      status = run(TaskManagerRunner.loadConfiguration(arguments));
    } catch (Exception e) {
      LOG.error("The TaskManager has failed.", e);
    }
    System.exit(status);
  }

  private static int run(Configuration configuration) throws Exception {
    PluginManager plugins = PluginUtils.createPluginManagerFromRootFolder(configuration);
    FileSystem.initialize(configuration, plugins);
    var runner =
        new TaskManagerRunner(
            configuration,
            plugins,
            (own, id, rpc, ha, beats, metrics, blobs, isLocal, resources, folder, errors, tokens) ->
                TaskExecutorToServiceAdapter.createFor(
                    withSharedLoader(
                        TaskManagerRunner.startTaskManager(
                            own, id, rpc, ha, beats, metrics, blobs, isLocal, resources, folder,
                            errors, tokens))));
    runner.start();
    return runner.getTerminationFuture().get().getExitCode();
  }

  private static TaskExecutor withSharedLoader(TaskExecutor executor)
      throws ReflectiveOperationException {
    Object libraries = PrivateFields.of(TaskExecutor.class, "libraryCacheManager").get(executor);
    PrivateFields.of(BlobLibraryCacheManager.class, "wrapsSystemClassLoader")
        .setBoolean(libraries, true);
    return executor;
  }
}
