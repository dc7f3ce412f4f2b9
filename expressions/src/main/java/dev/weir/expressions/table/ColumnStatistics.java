package dev.weir.expressions.table;

import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * What a table knows of a column without reading it. These guide estimates, and never decide rows.
 *
 * @param least the least value as a number: days for a date, microseconds for a timestamp
 */
public record ColumnStatistics(
    OptionalLong distinctValues,
    OptionalLong nulls,
    OptionalDouble least,
    OptionalDouble greatest) {
  public static final ColumnStatistics UNKNOWN =
      new ColumnStatistics(
          OptionalLong.empty(),
          OptionalLong.empty(),
          OptionalDouble.empty(),
          OptionalDouble.empty());
}
