package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Statistics of a DataFrame's columns. Each call but {@link #sampleBy} runs a query. All are exact.
 */
public final class DataFrameStatFunctions {
  private final DataFrame rows;

  DataFrameStatFunctions(DataFrame rows) {
    this.rows = rows;
  }

  /**
   * Returns the value at each probability, leaving out nulls and NaN; or nothing if none is left.
   */
  public double[] approxQuantile(String column, double[] probabilities, double relativeError) {
    return approxQuantile(new String[] {column}, probabilities, relativeError)[0];
  }

  /** Returns the quantiles of each of some columns. */
  public double[][] approxQuantile(String[] columns, double[] probabilities, double relativeError) {
    if (columns.length == 0 || probabilities.length == 0) {
      return new double[columns.length][0];
    }
    Column fractions =
        functions.array(
            DoubleStream.of(probabilities).mapToObj(functions::lit).toArray(Column[]::new));
    Row found =
        rows.select(
                Stream.of(columns)
                    .map(name ->
                        Column.call(
                            "percentile_approx",
                            false,
                            Column.call("nanvl", false, number(name), null),
                            fractions))
                    .toArray(Column[]::new))
            .first();
    return IntStream.range(0, columns.length)
        .mapToObj(at ->
            Objects.requireNonNullElse(found.<Double>getList(at), List.<Double>of()).stream()
                .mapToDouble(Double::doubleValue)
                .toArray())
        .toArray(double[][]::new);
  }

  private Column number(String name) {
    DataType type = rows.select(name).schema().field(0).dataType();
    if (!type.kind().isNumeric()) {
      throw new WeirException(
          ErrorCode.TYPE_MISMATCH, "`" + name + "` is " + type + ", and not a number.");
    }
    return functions.col(name).cast(DataTypes.DoubleType);
  }

  /** Returns Pearson's correlation, or NaN if there is none. As in Spark, a null counts as 0. */
  public double corr(String first, String second) {
    return ofPair("corr", first, second, Double.NaN);
  }

  /** Returns the correlation by a method, which must be {@code pearson}. */
  public double corr(String first, String second, String method) {
    if (!method.equals("pearson")) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED, "The correlation `" + method + "` is not supported.");
    }
    return corr(first, second);
  }

  /** Returns the sample covariance. As in Spark, a null counts as 0. */
  public double cov(String first, String second) {
    return ofPair("covar_samp", first, second, 0);
  }

  private double ofPair(String function, String first, String second, double otherwise) {
    Column zero = functions.lit(0.0);
    return rows.select(
            functions.coalesce(
                Column.call(
                    function,
                    false,
                    functions.coalesce(number(first), zero),
                    functions.coalesce(number(second), zero)),
                functions.lit(otherwise)))
        .first()
        .getDouble(0);
  }

  /**
   * Counts the rows of each pair of values, with a row for each value of the first column and a
   * column for each of the second.
   */
  public DataFrame crosstab(String first, String second) {
    String name = first + "_" + second;
    DataFrame counts =
        rows.select(text(first).as("row"), text(second).as("column"))
            .groupBy("row")
            .pivot("column")
            .count()
            .na()
            .fill(0L);
    String[] names = counts.columns();
    names[0] = name;
    return counts.toDF(names);
  }

  private static Column text(String column) {
    return functions.coalesce(
        functions.col(column).cast(DataTypes.StringType), functions.lit("null"));
  }

  /**
   * Gives the values that at least 1% of the rows have, as {@link #freqItems(String[], double)}
   * does.
   */
  public DataFrame freqItems(String[] columns) {
    return freqItems(columns, 0.01);
  }

  /**
   * Gives one row, with an array for each column of the values, other than null, that at least a
   * share of the rows have.
   */
  public DataFrame freqItems(String[] columns, double support) {
    double least = support * (double) rows.count();
    return Stream.of(columns)
        .map(name ->
            rows.groupBy(functions.col(name).as("value"))
                .count()
                .filter(functions.col("count").geq(least))
                .agg(functions.collect_list("value").as(name + "_freqItems")))
        .reduce(DataFrame::crossJoin)
        .orElseThrow(
            () -> new WeirException(ErrorCode.INVALID_ARGUMENT, "Name at least one column."));
  }

  /** Keeps each row with the probability of its value in a column, or drops it if that has none. */
  public <V> DataFrame sampleBy(String column, Map<V, Double> fractions, long seed) {
    List<@Nullable Object> branches = new ArrayList<>();
    fractions.forEach((value, fraction) -> {
      if (!(fraction >= 0 && fraction <= 1)) {
        throw new WeirException(
            ErrorCode.INVALID_ARGUMENT,
            "A sample's fraction is from 0 to 1, not " + fraction + ".");
      }
      Collections.addAll(branches, functions.col(column).eqNullSafe(value), fraction);
    });
    return rows.filter(
        Column.call("rand", false, seed)
            .lt(
                branches.isEmpty()
                    ? functions.lit(0.0)
                    : Column.call("case", false, branches.toArray())));
  }
}
