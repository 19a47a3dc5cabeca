package io.hexlake.trino;

import io.trino.spi.Plugin;
import java.util.Set;

/** The SQL functions that Hexlake adds to Trino. */
public final class H3Plugin implements Plugin {
  @Override
  public Set<Class<?>> getFunctions() {
    return Set.of(
        IndexingFunctions.class,
        InspectionFunctions.class,
        TraversalFunctions.class,
        HierarchyFunctions.class,
        EdgesFunctions.class,
        VerticesFunctions.class,
        MeasuresFunctions.class,
        RegionsFunctions.class,
        CountsFunctions.class,
        KernelFunctions.class);
  }
}
