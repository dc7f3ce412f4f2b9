package dev.weir.tables;

import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * What a table knows of a column without reading it. These guide estimates, and never decide rows.
 *
 * @param least the least value as a number: days for a date, microseconds for a timestamp
 * @param averageBytes the length of a string or binary value, once it is decoded
 * @param frequent the share of the rows that each of the commonest values has
 * @param clustered whether rows that are stored near each other have values in a small part of the
 *     range
 */
public record ColumnStatistics(
    OptionalLong distinctValues,
    OptionalLong nulls,
    OptionalDouble least,
    OptionalDouble greatest,
    OptionalDouble averageBytes,
    Map<Object, Double> frequent,
    boolean clustered) {

  public ColumnStatistics(
      OptionalLong distinctValues,
      OptionalLong nulls,
      OptionalDouble least,
      OptionalDouble greatest,
      OptionalDouble averageBytes) {
    this(distinctValues, nulls, least, greatest, averageBytes, Map.of(), false);
  }

  public ColumnStatistics(
      OptionalLong distinctValues,
      OptionalLong nulls,
      OptionalDouble least,
      OptionalDouble greatest) {
    this(distinctValues, nulls, least, greatest, OptionalDouble.empty());
  }

  /** Returns the statistics of strings of which only the length is known. */
  public static ColumnStatistics ofLength(double averageBytes) {
    return new ColumnStatistics(
        OptionalLong.empty(),
        OptionalLong.empty(),
        OptionalDouble.empty(),
        OptionalDouble.empty(),
        OptionalDouble.of(averageBytes));
  }

  public static final ColumnStatistics UNKNOWN =
      new ColumnStatistics(
          OptionalLong.empty(),
          OptionalLong.empty(),
          OptionalDouble.empty(),
          OptionalDouble.empty());

  /**
   * Returns the same, given in how many runs of rows the column was seen, and the sum of those
   * runs' ranges as a multiple of the whole range.
   */
  public ColumnStatistics seenInRuns(long runs, double ranges) {
    return new ColumnStatistics(
        distinctValues,
        nulls,
        least,
        greatest,
        averageBytes,
        frequent,
        ranges <= (double) runs / 8);
  }
}
