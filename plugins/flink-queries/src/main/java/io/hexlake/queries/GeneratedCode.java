package io.hexlake.queries;

import static org.apache.flink.table.api.config.TableConfigOptions.MAX_LENGTH_GENERATED_CODE;
import static org.apache.flink.table.api.config.TableConfigOptions.MAX_MEMBERS_GENERATED_CODE;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.table.codesplit.JavaCodeSplitter;
import org.apache.flink.table.runtime.generated.GeneratedClass;

/**
 * Splits long generated methods as Flink's planner would, but once for equal code. The planner
 * spends a quarter of its time on that, and numbers the parts anew each time, so that a TaskManager
 * would compile them again. It cannot be left out: Flink's compiler fails on an unsplit
 * aggregation.
 */
public final class GeneratedCode {
  /** With this as its limit, the planner leaves nearly all code whole. */
  public static final int LENGTH_LEFT_WHOLE = 64_000;

  private static final int MOST_CHARACTERS = 8_000_000;
  private static final Field SPLIT_CODE = PrivateFields.of(GeneratedClass.class, "splitCode");

  private final Cache<String, String> splitByWhole =
      Caffeine.newBuilder()
          .maximumWeight(MOST_CHARACTERS)
          .<String, String>weigher((whole, split) -> whole.length() + split.length())
          .build();

  void splitIn(StreamGraph graph, ReadableConfig settings)
      throws IOException, IllegalAccessException {
    if (settings.get(MAX_LENGTH_GENERATED_CODE) != LENGTH_LEFT_WHOLE) {
      return; // The session has a limit of its own, by which the planner has split the code.
    }
    for (GeneratedClass<?> each : classesIn(graph)) {
      SPLIT_CODE.set(each, splitByWhole.get(each.getCode(), GeneratedCode::split));
    }
  }

  private static String split(String code) {
    return code.isEmpty()
        ? code
        : JavaCodeSplitter.split(
            code,
            MAX_LENGTH_GENERATED_CODE.defaultValue(),
            MAX_MEMBERS_GENERATED_CODE.defaultValue());
  }

  private static List<GeneratedClass<?>> classesIn(StreamGraph graph) throws IOException {
    try (Finder finder = new Finder()) {
      for (StreamNode node : graph.getStreamNodes()) {
        finder.writeObject(node.getOperatorFactory());
        finder.writeObject(node.getStatePartitioners());
        for (StreamEdge edge : node.getInEdges()) {
          finder.writeObject(edge.getPartitioner());
        }
      }
      return finder.found;
    }
  }

  /** Operators hold their code at any depth, so this follows all that would be sent with them. */
  private static final class Finder extends ObjectOutputStream {
    final List<GeneratedClass<?>> found = new ArrayList<>();

    Finder() throws IOException {
      super(OutputStream.nullOutputStream());
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object part) {
      if (part instanceof GeneratedClass<?> generated) {
        found.add(generated);
      }
      // These are slow to write, and hold no generated class.
      return part instanceof Source<?, ?, ?> || part instanceof String ? null : part;
    }
  }
}
