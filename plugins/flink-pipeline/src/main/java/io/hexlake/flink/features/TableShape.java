package io.hexlake.flink.features;

import io.hexlake.core.tile.FeatureSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.table.api.ValidationException;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What the sink needs of its Iceberg table: the columns, and one partition for a tile's window. */
final class TableShape {
  private final GenericRecord keys;
  private final PartitionKey partition;

  TableShape(Table table) {
    Schema schema = table.schema().select("window_end", "side", "product");
    for (PartitionField field : table.spec().fields()) {
      if (schema.findField(field.sourceId()) == null) {
        throw new ValidationException(
            "%s is partitioned by %s, but may be so only by window_end, side and product"
                .formatted(table.name(), field.name()));
      }
    }
    keys = GenericRecord.create(schema);
    partition = new PartitionKey(table.spec(), schema);
  }

  PartitionKey partitionOf(TileWindow window) {
    keys.setField("window_end", window.endMicros());
    keys.setField("side", window.side());
    keys.setField("product", window.product());
    partition.partition(keys);
    return partition.copy();
  }

  /** The table's other columns stay NULL. */
  static Schema writtenColumns(Table table, FeatureSet features) {
    Map<String, Type> types = new LinkedHashMap<>();
    types.put("window_end", Types.TimestampType.withZone());
    types.put("side", Types.StringType.get());
    types.put("product", Types.StringType.get());
    types.put("cell", Types.LongType.get());
    features.names().forEach(name -> types.put(name, Types.FloatType.get()));
    types.forEach(
        (name, type) -> {
          if (!type.equals(table.schema().findType(name))) {
            throw new ValidationException(
                "%s must have a column %s of the type %s".formatted(table.name(), name, type));
          }
        });
    for (Types.NestedField column : table.schema().columns()) {
      if (column.isRequired() && !types.containsKey(column.name())) {
        throw new ValidationException(
            "The column %s of %s is no feature, so it must allow NULL"
                .formatted(column.name(), table.name()));
      }
    }
    return table.schema().select(types.keySet());
  }
}
