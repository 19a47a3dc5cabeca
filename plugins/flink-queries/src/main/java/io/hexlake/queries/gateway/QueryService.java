package io.hexlake.queries.gateway;

import static org.apache.flink.configuration.CoreOptions.DEFAULT_PARALLELISM;
import static org.apache.flink.configuration.DeploymentOptions.TARGET;
import static org.apache.flink.table.api.config.ExecutionConfigOptions.TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM;
import static org.apache.flink.table.api.config.TableConfigOptions.MAX_LENGTH_GENERATED_CODE;

import io.hexlake.queries.GeneratedCode;
import io.hexlake.queries.Query;
import io.hexlake.queries.QueryCluster;
import io.hexlake.queries.QueryExecutorFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.gateway.api.SqlGatewayService;
import org.apache.flink.table.gateway.api.operation.OperationHandle;
import org.apache.flink.table.gateway.api.results.ResultSet;
import org.apache.flink.table.gateway.api.session.SessionEnvironment;
import org.apache.flink.table.gateway.api.session.SessionHandle;

/** Flink's gateway service, with sessions that are set up, and answers that wait for their rows. */
final class QueryService {
  /**
   * A client that gets an empty answer sleeps, typically for 100 ms. So an answer waits instead.
   */
  private static final long MILLIS_FETCH_WAITS = 2_000;

  private static final long MILLIS_BETWEEN_TOUCHES = 500;

  private final SqlGatewayService flink;
  private final QueryCluster cluster;
  private final List<String> sessionStatements;

  /** A session that is never closed is dropped with the handle that Flink's own keeps. */
  private final Map<SessionHandle, PlanKeys> planKeys =
      Collections.synchronizedMap(new WeakHashMap<>());

  private QueryService(
      SqlGatewayService flink, QueryCluster cluster, List<String> sessionStatements) {
    this.flink = flink;
    this.cluster = cluster;
    this.sessionStatements = sessionStatements;
  }

  static SqlGatewayService around(
      SqlGatewayService flink, QueryCluster cluster, List<String> sessionStatements) {
    QueryService own = new QueryService(flink, cluster, sessionStatements);
    return (SqlGatewayService)
        Proxy.newProxyInstance(
            QueryService.class.getClassLoader(),
            new Class<?>[] {SqlGatewayService.class},
            (proxy, method, arguments) -> own.call(method, arguments));
  }

  private Object call(Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("openSession")) {
      return openSession((SessionEnvironment) arguments[0]);
    }
    if (name.equals("fetchResults") && arguments[2] instanceof Long token) {
      return fetchResults(
          (SessionHandle) arguments[0],
          (OperationHandle) arguments[1],
          token,
          (Integer) arguments[3]);
    }
    if (name.equals("executeStatement") || name.equals("configureSession")) {
      PlanKeys keys = planKeys.get((SessionHandle) arguments[0]);
      arguments[1] = keys == null ? arguments[1] : keys.of((String) arguments[1]);
    }
    if (name.equals("executeStatement")) {
      arguments[3] = withOwnSettings((SessionHandle) arguments[0], (Configuration) arguments[3]);
    }
    try {
      return method.invoke(flink, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }

  private Configuration withOwnSettings(SessionHandle session, Configuration ofStatement) {
    Configuration all = Configuration.fromMap(flink.getSessionConfig(session));
    all.addAll(ofStatement);
    Configuration own = ofStatement.clone();
    if (all.get(TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM) <= 0) {
      // Iceberg takes no notice of `parallelism.default`, and would scan with a single task.
      own.set(TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM, all.get(DEFAULT_PARALLELISM));
    }
    if (QueryExecutorFactory.NAME.equals(all.get(TARGET))
        && !all.contains(MAX_LENGTH_GENERATED_CODE)) {
      own.set(MAX_LENGTH_GENERATED_CODE, GeneratedCode.LENGTH_LEFT_WHOLE);
    }
    return own;
  }

  private SessionHandle openSession(SessionEnvironment environment) {
    SessionHandle session = flink.openSession(environment);
    try {
      sessionStatements.forEach(statement -> flink.configureSession(session, statement, 0));
    } catch (RuntimeException e) {
      flink.closeSession(session);
      throw e;
    }
    planKeys.put(session, new PlanKeys());
    return session;
  }

  /** Passes over empty pages, and so gives rows or the end as soon as there are any. */
  private ResultSet fetchResults(
      SessionHandle session, OperationHandle operation, long token, int maxRows)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    long next = token;
    while (true) {
      ResultSet page = flink.fetchResults(session, operation, next, maxRows);
      boolean isPlanning = page.getResultType() == ResultSet.ResultType.NOT_READY;
      Optional<Query> query = isPlanning ? Optional.empty() : cluster.query(page.getJobID());
      query.ifPresent(Query::touch);
      long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
      boolean isEnd = page.getResultType() == ResultSet.ResultType.EOS;
      if (isEnd || waited >= MILLIS_FETCH_WAITS || (!isPlanning && !page.getData().isEmpty())) {
        return page;
      }
      next = isPlanning ? next : page.getNextToken();
      if (query.isEmpty()) {
        Thread.sleep(1 + waited / (isPlanning ? 10 : 50));
      } else if (query.get().rowsDue().isDone()) {
        await(query.get().ended(), 20 + waited / 4);
      } else {
        await(query.get().rowsDue(), MILLIS_BETWEEN_TOUCHES);
      }
    }
  }

  private static void await(CompletableFuture<Void> event, long millis)
      throws InterruptedException, ExecutionException {
    event.copy().completeOnTimeout(null, millis, TimeUnit.MILLISECONDS).get();
  }
}
