package io.hexlake.cache.store;

import io.airlift.log.Logger;
import io.hexlake.cache.policy.Shadow;
import io.hexlake.cache.policy.TableName;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.ObjectName;

/** The figures of all tables of a catalog on this node, each also a JMX bean. */
public final class Figures implements AutoCloseable {
  private static final Logger LOG = Logger.get(Figures.class);

  /** This bounds the memory. Any further tables are counted together. */
  private static final int MAX_TABLES = 1000;

  private static final TableName OTHERS = new TableName("*", "*");

  private final Map<TableName, TableFigures> tables = new ConcurrentHashMap<>();
  private final String catalog;
  private final Supplier<Shadow> shadows;

  public Figures(String catalog, Supplier<Shadow> shadows) {
    this.catalog = catalog;
    this.shadows = shadows;
  }

  public Map<TableName, TableFigures> all() {
    return Map.copyOf(tables);
  }

  TableFigures of(TableName table) {
    boolean hasRoom = tables.size() < MAX_TABLES || tables.containsKey(table);
    return tables.computeIfAbsent(hasRoom ? table : OTHERS, this::create);
  }

  private TableFigures create(TableName table) {
    TableFigures figures = new TableFigures(shadows.get());
    try {
      ManagementFactory.getPlatformMBeanServer().registerMBean(figures, beanName(table));
    } catch (JMException e) {
      LOG.warn(e, "The figures of %s are not in JMX", table);
    }
    return figures;
  }

  @Override
  public void close() {
    for (TableName table : tables.keySet()) {
      try {
        ManagementFactory.getPlatformMBeanServer().unregisterMBean(beanName(table));
      } catch (JMException e) {
        LOG.debug(e, "The figures of %s were not in JMX", table);
      }
    }
  }

  private ObjectName beanName(TableName table) throws JMException {
    return new ObjectName(
        "hexlake.cache:type=Table,catalog=%s,schema=%s,table=%s"
            .formatted(quote(catalog), quote(table.schema()), quote(table.table())));
  }

  private static String quote(String name) {
    return name.matches("\\w+") ? name : ObjectName.quote(name);
  }
}
