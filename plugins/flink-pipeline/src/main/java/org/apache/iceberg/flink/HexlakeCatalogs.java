package org.apache.iceberg.flink;

import java.util.Map;

/** It is in Iceberg's package, which keeps the reading of a catalog's options to itself. */
public final class HexlakeCatalogs {
  private HexlakeCatalogs() {}

  /** Takes the options of Flink's CREATE CATALOG. */
  public static CatalogLoader loader(String name, Map<String, String> options) {
    return FlinkCatalogFactory.createCatalogLoader(
        name, options, FlinkCatalogFactory.clusterHadoopConf());
  }
}
