package io.hexlake.core.tile;

import io.hexlake.core.tile.Column.Statistic;
import java.math.BigDecimal;
import java.math.MathContext;

/** How one column follows from the sums of its ring, and its position in the row. */
record Formula(
    int position, Statistic statistic, int layer, int countLayer, int minutes, long scale) {
  /** Whole numbers up to this are exact as doubles. */
  private static final double LARGEST_EXACT = 0x1p53;

  /** The bits of a double that a float lacks, and their value halfway between two floats. */
  private static final long EXTRA_BITS = (1L << 29) - 1;

  private static final long HALFWAY = 1L << 28;
  private static final MathContext ENOUGH_DIGITS = new MathContext(100);

  static Formula of(FeatureSet features, int position) {
    Column column = features.columns().get(position);
    int window = features.firstWindow(column.window());
    boolean isRate = column.statistic() == Statistic.RATE;
    int quantity =
        isRate ? FeatureSet.COUNTS : FeatureSet.valuesOf(features.measureIndex(column.measure()));
    return new Formula(
        position,
        column.statistic(),
        features.layer(quantity, window),
        features.layer(quantity + 1, window),
        column.window(),
        isRate ? 1 : features.scale(column.measure()));
  }

  /** The layers of the cell begin at the place. NaN is the mean of no value. */
  float apply(long[] sums, int place, double ringSize) {
    if (statistic == Statistic.RATE) {
      return (float) (sums[place + layer] / (ringSize * minutes));
    }
    long count = sums[place + countLayer];
    if (statistic == Statistic.MEAN) {
      return count == 0 ? Float.NaN : quotient(sums[place + layer], count);
    }
    return statistic == Statistic.SUM ? quotient(sums[place + layer], 1) : (float) count;
  }

  /** The same for so many cells, whose values go into the column from its row {@code first} on. */
  void applyAll(
      long[] sums, int[] places, double[] ringSizes, int count, float[] column, int first) {
    if (statistic == Statistic.RATE) {
      for (int n = 0; n < count; n++) {
        column[first + n] = (float) (sums[places[n] + layer] / (ringSizes[n] * minutes));
      }
    } else {
      for (int n = 0; n < count; n++) {
        column[first + n] = apply(sums, places[n], ringSizes[n]);
      }
    }
  }

  /** Rounded once. Going through a double gives just that, except in the rare cases set apart. */
  private float quotient(long units, long count) {
    double dividend = (double) units;
    double divisor = (double) count * scale;
    double quotient = dividend / divisor;
    if (Math.abs(dividend) < LARGEST_EXACT
        && divisor < LARGEST_EXACT
        && (Double.doubleToRawLongBits(quotient) & EXTRA_BITS) != HALFWAY) {
      return (float) quotient;
    }
    BigDecimal exactDivisor = BigDecimal.valueOf(count).multiply(BigDecimal.valueOf(scale));
    return Float.parseFloat(
        BigDecimal.valueOf(units).divide(exactDivisor, ENOUGH_DIGITS).toString());
  }
}
