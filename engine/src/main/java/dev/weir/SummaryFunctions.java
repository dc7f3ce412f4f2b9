package dev.weir;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The aggregate and window functions, which callers reach through {@link functions}. */
class SummaryFunctions {
  SummaryFunctions() {}

  /** Counts the values that are not null, or with {@code *} the rows. */
  public static Column count(Column column) {
    return call("count", column);
  }

  /** Applies {@link #count(Column)} to a named column. */
  public static Column count(String name) {
    return count(functions.col(name));
  }

  /** Adds up the values; null if there are none. */
  public static Column sum(Column column) {
    return call("sum", column);
  }

  /** Applies {@link #sum(Column)} to a named column. */
  public static Column sum(String name) {
    return sum(functions.col(name));
  }

  /** Averages the values; null if there are none. */
  public static Column avg(Column column) {
    return call("avg", column);
  }

  /** Applies {@link #avg(Column)} to a named column. */
  public static Column avg(String name) {
    return avg(functions.col(name));
  }

  /** Finds the least value. */
  public static Column min(Column column) {
    return call("min", column);
  }

  /** Applies {@link #min(Column)} to a named column. */
  public static Column min(String name) {
    return min(functions.col(name));
  }

  /** Finds the greatest value. */
  public static Column max(Column column) {
    return call("max", column);
  }

  /** Applies {@link #max(Column)} to a named column. */
  public static Column max(String name) {
    return max(functions.col(name));
  }

  /** Averages the values, as {@link #avg(Column)} does. */
  public static Column mean(Column column) {
    return avg(column);
  }

  /** Averages a named column. */
  public static Column mean(String name) {
    return avg(name);
  }

  /** Counts the distinct combinations of values in which none is null. */
  public static Column count_distinct(Column first, Column... more) {
    return Column.call("count", true, Stream.concat(Stream.of(first), Stream.of(more)).toArray());
  }

  /** Counts distinct values, as {@link #count_distinct} does. */
  public static Column countDistinct(Column first, Column... more) {
    return count_distinct(first, more);
  }

  /** Counts the distinct values of named columns. */
  public static Column countDistinct(String first, String... more) {
    return Column.call("count", true, (Object[]) ColumnNames.columns(first, more));
  }

  /** Adds up the distinct values. */
  public static Column sum_distinct(Column column) {
    return Column.call("sum", true, column);
  }

  /** Gives the value of the first row, null or not. */
  public static Column first(Column column) {
    return call("first", column);
  }

  /** Applies {@link #first(Column)} to a named column. */
  public static Column first(String name) {
    return first(functions.col(name));
  }

  /** Gives the value of the last row, null or not. */
  public static Column last(Column column) {
    return call("last", column);
  }

  /** Applies {@link #last(Column)} to a named column. */
  public static Column last(String name) {
    return last(functions.col(name));
  }

  /** Gives the standard deviation of a sample. */
  public static Column stddev(Column column) {
    return call("stddev", column);
  }

  /** Applies {@link #stddev(Column)} to a named column. */
  public static Column stddev(String name) {
    return stddev(functions.col(name));
  }

  /** Gives the variance of a sample. */
  public static Column variance(Column column) {
    return call("variance", column);
  }

  /** Applies {@link #variance(Column)} to a named column. */
  public static Column variance(String name) {
    return variance(functions.col(name));
  }

  /** Estimates the number of distinct values, in little memory. */
  public static Column approx_count_distinct(Column column) {
    return call("approx_count_distinct", column);
  }

  /** Applies {@link #approx_count_distinct(Column)} to a named column. */
  public static Column approx_count_distinct(String name) {
    return approx_count_distinct(functions.col(name));
  }

  /** Gives the value of some row. */
  public static Column any_value(Column column) {
    return call("any_value", column);
  }

  /** Gives the standard deviation of a sample. */
  public static Column stddev_samp(Column column) {
    return call("stddev_samp", column);
  }

  /** Gives the standard deviation of a population. */
  public static Column stddev_pop(Column column) {
    return call("stddev_pop", column);
  }

  /** Gives the variance of a sample. */
  public static Column var_samp(Column column) {
    return call("var_samp", column);
  }

  /** Gives the variance of a population. */
  public static Column var_pop(Column column) {
    return call("var_pop", column);
  }

  /** Counts the rows for which a condition is true. */
  public static Column count_if(Column column) {
    return call("count_if", column);
  }

  /** Tests whether every value is true. */
  public static Column bool_and(Column column) {
    return call("bool_and", column);
  }

  /** Tests whether any value is true. */
  public static Column bool_or(Column column) {
    return call("bool_or", column);
  }

  /** Gives the bits that every value has. */
  public static Column bit_and(Column column) {
    return call("bit_and", column);
  }

  /** Gives the bits that any value has. */
  public static Column bit_or(Column column) {
    return call("bit_or", column);
  }

  /** Gives the bits that an odd number of values have. */
  public static Column bit_xor(Column column) {
    return call("bit_xor", column);
  }

  /** Gives the exact median, as a double. */
  public static Column median(Column column) {
    return call("median", column);
  }

  /** Gives 1 where a rollup or cube leaves a key out, and else 0. */
  public static Column grouping(Column column) {
    return call("grouping", column);
  }

  /** Applies {@link #grouping(Column)} to a named column. */
  public static Column grouping(String name) {
    return grouping(functions.col(name));
  }

  /** Gives the first value, perhaps skipping nulls. */
  public static Column first(Column column, boolean ignoreNulls) {
    return call("first", column, ignoreNulls);
  }

  /** Gives the last value, perhaps skipping nulls. */
  public static Column last(Column column, boolean ignoreNulls) {
    return call("last", column, ignoreNulls);
  }

  /** Returns a named column's first value, or its first that is not null. */
  public static Column first(String name, boolean ignoreNulls) {
    return first(functions.col(name), ignoreNulls);
  }

  /** Returns a named column's last value, or its last that is not null. */
  public static Column last(String name, boolean ignoreNulls) {
    return last(functions.col(name), ignoreNulls);
  }

  /** Gives the value of a row with the least ordering. */
  public static Column min_by(Column value, Column ordering) {
    return call("min_by", value, ordering);
  }

  /** Gives the value of a row with the greatest ordering. */
  public static Column max_by(Column value, Column ordering) {
    return call("max_by", value, ordering);
  }

  /** Gives Pearson's correlation. */
  public static Column corr(Column first, Column second) {
    return call("corr", first, second);
  }

  /** Gives the covariance of a sample. */
  public static Column covar_samp(Column first, Column second) {
    return call("covar_samp", first, second);
  }

  /** Gives the covariance of a population. */
  public static Column covar_pop(Column first, Column second) {
    return call("covar_pop", first, second);
  }

  /** Gives the exact percentile for a fraction from 0 to 1, between two values if need be. */
  public static Column percentile(Column column, Column fraction) {
    return call("percentile", column, fraction);
  }

  /**
   * Gives the first value that a fraction of all are at or below. It is exact, whatever the
   * accuracy.
   */
  public static Column percentile_approx(Column column, Column fraction, Column accuracy) {
    return call("percentile_approx", column, fraction, accuracy);
  }

  /** Gives a bit for each key of a rollup or cube, set where it is left out. */
  public static Column grouping_id(Column... keys) {
    return call("grouping_id", (Object[]) keys);
  }

  /** Numbers a window's rows from 1. */
  public static Column row_number() {
    return call("row_number");
  }

  /** Ranks from 1, with a gap after ties. */
  public static Column rank() {
    return call("rank");
  }

  /** Ranks from 1, with no gaps. */
  public static Column dense_rank() {
    return call("dense_rank");
  }

  /** Gives the rank on a scale from 0 to 1. */
  public static Column percent_rank() {
    return call("percent_rank");
  }

  /** Gives the share of rows up to the last peer. */
  public static Column cume_dist() {
    return call("cume_dist");
  }

  /** Gives numbers that rise in the rows' order, with gaps. */
  public static Column monotonically_increasing_id() {
    return call("monotonically_increasing_id");
  }

  /** Deals the rows, in order, into some tiles of nearly equal size. */
  public static Column ntile(int tiles) {
    return call("ntile", tiles);
  }

  /** Gives the value some rows before, or null. */
  public static Column lag(Column column, int rows) {
    return call("lag", column, rows);
  }

  /** Gives the value of a named column some rows before, or null. */
  public static Column lag(String name, int rows) {
    return call("lag", functions.col(name), rows);
  }

  /** Gives the value some rows before, or a default if there is no such row. */
  public static Column lag(Column column, int rows, @Nullable Object otherwise) {
    return call("lag", column, rows, otherwise);
  }

  /** Gives the value some rows before, perhaps counting only those that are not null. */
  public static Column lag(
      Column column, int rows, @Nullable Object otherwise, boolean ignoreNulls) {
    return lag(column, rows, otherwise).ignoringNulls(ignoreNulls);
  }

  /** Gives the value some rows after, or null. */
  public static Column lead(Column column, int rows) {
    return call("lead", column, rows);
  }

  /** Gives the value of a named column some rows after, or null. */
  public static Column lead(String name, int rows) {
    return call("lead", functions.col(name), rows);
  }

  /** Gives the value some rows after, or a default if there is no such row. */
  public static Column lead(Column column, int rows, @Nullable Object otherwise) {
    return call("lead", column, rows, otherwise);
  }

  /** Gives the value some rows after, perhaps counting only those that are not null. */
  public static Column lead(
      Column column, int rows, @Nullable Object otherwise, boolean ignoreNulls) {
    return lead(column, rows, otherwise).ignoringNulls(ignoreNulls);
  }

  /** Gives a value of the frame, counting from 1. */
  public static Column nth_value(Column column, int position) {
    return call("nth_value", column, position);
  }

  /** Gives a value of the frame, perhaps counting only those that are not null. */
  public static Column nth_value(Column column, int position, boolean ignoreNulls) {
    return nth_value(column, position).ignoringNulls(ignoreNulls);
  }

  static Column call(String function, @Nullable Object... arguments) {
    return Column.call(function, false, arguments);
  }
}
