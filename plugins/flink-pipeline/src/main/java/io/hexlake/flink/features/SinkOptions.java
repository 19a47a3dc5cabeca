package io.hexlake.flink.features;

import io.hexlake.core.tile.FeatureSet;
import java.io.Serializable;

/** What a table's options say about its features. The operators' ids end in the suffix. */
record SinkOptions(String columns, String measures, String serviceArea, String uidSuffix)
    implements Serializable {
  FeatureSet features() {
    return FeatureSet.ofColumns(columns, measures);
  }
}
