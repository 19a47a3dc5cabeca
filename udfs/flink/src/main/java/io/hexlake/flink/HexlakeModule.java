package io.hexlake.flink;

import static java.util.Map.entry;

import io.hexlake.core.functions.H3Functions;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.flink.table.functions.FunctionDefinition;

/** The SQL functions that Hexlake adds to Flink. */
public final class HexlakeModule implements org.apache.flink.table.module.Module {
  private static final Map<String, Supplier<FunctionDefinition>> FUNCTIONS =
      Map.ofEntries(
          // Every event goes through this one, so it has a faster binding than the other H3
          // functions.
          entry("h3_latlng_to_cell", LatLngToCell::new),
          entry("hexlake_ring_size", RingSize::new),
          entry("hexlake_in_area", InArea::new),
          entry("hexlake_is_name", IsName::new),
          entry("hexlake_refusal", Refusal::new),
          entry("hexlake_fingerprint", Fingerprint::new),
          entry("hexlake_fingerprint_with", FingerprintWith::new),
          entry("hexlake_float_bytes", FloatBytes::new),
          entry("hexlake_feature_bytes", FeatureBytes::new),
          entry("hexlake_latest_cell", LatestCell::new),
          entry("hexlake_totals", MinuteTotals::new),
          entry("hexlake_tiles", TilesNear::new),
          entry("hexlake_pack", Pack::new),
          entry("hexlake_pack_totals", PackTotals::new),
          entry("hexlake_pack_union", PackUnion::new),
          entry("hexlake_windows", Windows::new),
          entry("hexlake_unpack", Unpack::new),
          entry("hexlake_row_count", RowCount::new),
          entry("hexlake_missing", Missing::new),
          entry("hexlake_blocks", TileBlocks::new),
          entry("hexlake_features", TileFeatures::new),
          entry("hexlake_columns", TileColumns::new));

  @Override
  public Set<String> listFunctions() {
    Set<String> names = new TreeSet<>(FUNCTIONS.keySet());
    names.addAll(H3Functions.BY_NAME.keySet());
    return names;
  }

  @Override
  public Optional<FunctionDefinition> getFunctionDefinition(String name) {
    String known = name.toLowerCase(Locale.ROOT);
    if (FUNCTIONS.containsKey(known)) {
      return Optional.of(FUNCTIONS.get(known).get());
    }
    return Optional.of(known).filter(H3Functions.BY_NAME::containsKey).map(H3Function::new);
  }
}
