package io.hexlake.flink.minutes;

import static io.hexlake.flink.lake.LakeOptions.CATALOG;
import static io.hexlake.flink.lake.LakeOptions.COLUMNS;
import static io.hexlake.flink.lake.LakeOptions.DATABASE;
import static io.hexlake.flink.lake.LakeOptions.MEASURES;
import static io.hexlake.flink.lake.LakeOptions.SERVICE_AREA;

import io.hexlake.flink.lake.LakeOptions;
import java.util.Arrays;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

/**
 * The connector {@code hexlake-minutes}, which {@code sql/pipeline/publish/blocks.sql} explains.
 */
public final class MinuteTableFactory implements DynamicTableSourceFactory {
  private static final int[][] KEYS = {{0}, {1}, {2}, {3}};

  private record MinuteTable(MinuteLookup lookup) implements LookupTableSource {
    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
      if (!Arrays.deepEquals(context.getKeys(), KEYS)) {
        throw new ValidationException("Join a hexlake-minutes table on its first four columns");
      }
      return LookupFunctionProvider.of(lookup);
    }

    @Override
    public DynamicTableSource copy() {
      return this;
    }

    @Override
    public String asSummaryString() {
      return "Hexlake minutes";
    }
  }

  @Override
  public String factoryIdentifier() {
    return "hexlake-minutes";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(CATALOG, DATABASE, COLUMNS);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of(MEASURES, SERVICE_AREA);
  }

  @Override
  public DynamicTableSource createDynamicTableSource(Context context) {
    LakeOptions options = new LakeOptions(this, context);
    return new MinuteTable(
        new MinuteLookup(
            options.loader("packed_counts"),
            options.loader("features"),
            options.get(COLUMNS),
            options.get(MEASURES),
            options.get(SERVICE_AREA)));
  }
}
