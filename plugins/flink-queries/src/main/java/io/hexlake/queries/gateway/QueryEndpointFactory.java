package io.hexlake.queries.gateway;

import io.hexlake.queries.QueryCluster;
import io.hexlake.queries.QueryOptions;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.gateway.api.SqlGatewayService;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpoint;
import org.apache.flink.table.gateway.api.endpoint.SqlGatewayEndpointFactoryUtils;
import org.apache.flink.table.gateway.api.utils.SqlGatewayException;
import org.apache.flink.table.gateway.rest.SqlGatewayRestEndpointFactory;

/**
 * Makes {@code sql-gateway.endpoint.type: short-query} work. It takes the REST endpoint's options.
 */
public final class QueryEndpointFactory extends SqlGatewayRestEndpointFactory {
  @Override
  public String factoryIdentifier() {
    return "short-query";
  }

  @Override
  public SqlGatewayEndpoint createSqlGatewayEndpoint(Context context) {
    Configuration flink = Configuration.fromMap(context.getFlinkConfiguration().toMap());
    Map<String, String> rest = SqlGatewayEndpointFactoryUtils.getEndpointConfig(flink, IDENTIFIER);
    try {
      SqlGatewayService service =
          QueryService.around(
              context.getSqlGatewayService(),
              QueryCluster.get(flink),
              context.getFlinkConfiguration().get(QueryOptions.SESSION_STATEMENTS));
      return new QueryEndpoint(rebuildRestEndpointOptions(rest, flink.toMap()), service);
    } catch (Exception e) {
      throw new SqlGatewayException("Cannot start the short-query endpoint.", e);
    }
  }
}
