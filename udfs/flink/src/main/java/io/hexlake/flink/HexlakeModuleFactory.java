package io.hexlake.flink;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.ModuleFactory;

/** Makes {@code LOAD MODULE hexlake} work. */
public final class HexlakeModuleFactory implements ModuleFactory {
  @Override
  public String factoryIdentifier() {
    return "hexlake";
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public HexlakeModule createModule(Context context) {
    FactoryUtil.createModuleFactoryHelper(this, context).validate();
    return new HexlakeModule();
  }
}
