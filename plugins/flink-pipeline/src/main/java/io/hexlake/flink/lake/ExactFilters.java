package io.hexlake.flink.lake;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Words a filter so that Iceberg takes it to mean what Flink does. Iceberg forces a literal into
 * its column's type: it fails on a decimal, rounds a double, and reads a local time as UTC.
 */
record ExactFilters(ZoneId sessionZone) {
  /** Empty if Iceberg must not be given the filter. */
  Optional<ResolvedExpression> of(ResolvedExpression filter) {
    if (!(filter instanceof CallExpression call)) {
      return Optional.of(filter);
    }
    List<ResolvedExpression> arguments = call.getResolvedChildren();
    Optional<LogicalType> column =
        arguments.stream()
            .filter(FieldReferenceExpression.class::isInstance)
            .map(field -> field.getOutputDataType().getLogicalType())
            .findFirst();
    List<ResolvedExpression> exact = new ArrayList<>();
    for (ResolvedExpression argument : arguments) {
      Optional<ResolvedExpression> worded =
          argument instanceof ValueLiteralExpression literal
              ? column.flatMap(type -> forColumn(type, literal))
              : of(argument);
      if (worded.isEmpty()) {
        return Optional.empty();
      }
      exact.add(worded.get());
    }
    return Optional.of(call.replaceArgs(exact, call.getOutputDataType()));
  }

  private Optional<ResolvedExpression> forColumn(
      LogicalType column, ValueLiteralExpression literal) {
    Object value = literal.getValueAs(Object.class).orElse(null);
    if (fits(column, value)) {
      return Optional.of(literal);
    }
    if (value instanceof LocalDateTime local) {
      // There are two offsets or none while the clocks change.
      List<ZoneOffset> offsets = sessionZone.getRules().getValidOffsets(local);
      if (offsets.size() == 1 && fits(column, local.toInstant(offsets.get(0)))) {
        return Optional.of(new ValueLiteralExpression(local.toInstant(offsets.get(0))));
      }
    }
    return Optional.empty();
  }

  private static boolean fits(LogicalType column, Object value) {
    boolean isWhole = value instanceof Integer || value instanceof Long;
    return switch (column.getTypeRoot()) {
      case BOOLEAN -> value instanceof Boolean;
      case CHAR, VARCHAR -> value instanceof String;
      case INTEGER, BIGINT -> isWhole;
      case FLOAT -> isWhole || value instanceof Float;
      case DOUBLE -> isWhole || value instanceof Float || value instanceof Double;
      case DECIMAL ->
          value instanceof BigDecimal number && number.scale() == ((DecimalType) column).getScale();
      case DATE -> value instanceof LocalDate;
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          value instanceof LocalDateTime time && time.equals(time.truncatedTo(ChronoUnit.MICROS));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          value instanceof Instant time && time.equals(time.truncatedTo(ChronoUnit.MICROS));
      default -> false;
    };
  }
}
