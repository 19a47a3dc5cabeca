package io.hexlake.flink.shuffle;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.runtime.io.network.NettyShuffleServiceFactory;
import org.apache.flink.runtime.io.network.partition.ResultPartition;
import org.apache.flink.runtime.io.network.partition.consumer.SingleInputGate;
import org.apache.flink.runtime.shuffle.NettyShuffleDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleEnvironment;
import org.apache.flink.runtime.shuffle.ShuffleEnvironmentContext;
import org.apache.flink.runtime.shuffle.ShuffleMaster;
import org.apache.flink.runtime.shuffle.ShuffleMasterContext;
import org.apache.flink.runtime.shuffle.ShuffleServiceFactory;

/**
 * Flink's own shuffle service, with one {@link SharedFlusher} in each TaskManager.
 *
 * <p>Flink gives every output of every task a thread that wakes at each buffer timeout. A stream
 * has dozens, and at 10 ms they take a quarter of a core even without input. Turn those off with
 * {@code execution.buffer-timeout.enabled: false}.
 */
public final class SharedFlushingShuffle
    implements ShuffleServiceFactory<NettyShuffleDescriptor, ResultPartition, SingleInputGate> {
  private final NettyShuffleServiceFactory stock = new NettyShuffleServiceFactory();

  @Override
  public ShuffleMaster<NettyShuffleDescriptor> createShuffleMaster(ShuffleMasterContext context) {
    return stock.createShuffleMaster(context);
  }

  @Override
  @SuppressWarnings("unchecked")
  public ShuffleEnvironment<ResultPartition, SingleInputGate> createShuffleEnvironment(
      ShuffleEnvironmentContext context) {
    var environment = stock.createShuffleEnvironment(context);
    long interval = context.getConfiguration().get(ExecutionOptions.BUFFER_TIMEOUT).toMillis();
    SharedFlusher flusher = new SharedFlusher(Math.max(1, interval));
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            Object result = method.invoke(environment, arguments);
            if (method.getName().equals("createResultPartitionWriters")) {
              ((List<ResultPartition>) result)
                  .stream().filter(SharedFlushingShuffle::isPipelined).forEach(flusher::add);
            }
            return result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (ShuffleEnvironment<ResultPartition, SingleInputGate>)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {ShuffleEnvironment.class}, handler);
  }

  private static boolean isPipelined(ResultPartition output) {
    return output.getPartitionType().isPipelinedOrPipelinedBoundedResultPartition();
  }
}
