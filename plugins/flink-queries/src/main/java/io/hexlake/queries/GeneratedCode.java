package io.hexlake.queries;

import java.lang.reflect.Field;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.table.runtime.generated.GeneratedClass;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;
import org.apache.iceberg.shaded.com.github.benmanes.caffeine.cache.Cache;
import org.apache.iceberg.shaded.com.github.benmanes.caffeine.cache.Caffeine;

/**
 * Lets a new query use the operators that a TaskManager has compiled for earlier ones. Flink splits
 * long generated methods and numbers the parts anew each time, so equal code would never look
 * equal. Splitting cannot be turned off: Flink's compiler fails on an unsplit aggregation.
 */
final class GeneratedCode {
  private static final int MOST_CHARACTERS = 8_000_000;
  private static final Field SPLIT_CODE = PrivateFields.of(GeneratedClass.class, "splitCode");

  private final Cache<String, String> splitByWhole =
      Caffeine.newBuilder()
          .maximumWeight(MOST_CHARACTERS)
          .<String, String>weigher((whole, split) -> whole.length() + split.length())
          .build();

  /** Gives each operator the split that its code got the first time. */
  void reuseIn(StreamGraph graph) throws IllegalAccessException {
    for (StreamNode node : graph.getStreamNodes()) {
      if (node.getOperatorFactory() instanceof CodeGenOperatorFactory<?> factory) {
        GeneratedClass<?> operator = factory.getGeneratedClass();
        String own = (String) SPLIT_CODE.get(operator);
        SPLIT_CODE.set(operator, splitByWhole.get(operator.getCode(), whole -> own));
      }
    }
  }
}
