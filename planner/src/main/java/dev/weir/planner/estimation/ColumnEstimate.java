package dev.weir.planner.estimation;

import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import java.util.Map;

/**
 * How a column's values are spread.
 *
 * @param values how many distinct ones it draws from, which rows dropped at random do not change
 * @param least the least as a number, or NaN
 * @param source the id of the first column of the table or grouping that it comes from
 * @param reach how many of the source's rows are left, however often joins repeat them
 * @param frequent the share of the rows that each of the commonest values has
 */
public record ColumnEstimate(
    double values,
    Basis basis,
    double nullShare,
    double least,
    double greatest,
    int source,
    double sourceRows,
    double reach,
    Map<Object, Double> frequent) {
  /** What the number of values rests on. */
  public enum Basis {
    COUNTED,
    /** There is no room for more between the least and the greatest. */
    BOUNDED,
    /** There are no more rows. */
    GUESSED
  }

  private static final double USUAL_NULL_SHARE = 0.05;

  static ColumnEstimate unknown(int source, double rows) {
    return new ColumnEstimate(
        Math.max(rows, 1),
        Basis.GUESSED,
        USUAL_NULL_SHARE,
        Double.NaN,
        Double.NaN,
        source,
        rows,
        rows,
        Map.of());
  }

  /**
   * Returns the spread of a value that has no more than some distinct ones, wherever it comes from.
   */
  static ColumnEstimate atMost(double values, double nullShare, double rows) {
    return new ColumnEstimate(
        values, Basis.BOUNDED, nullShare, Double.NaN, Double.NaN, -1, rows, rows, Map.of());
  }

  static ColumnEstimate of(ColumnStatistics statistics, DataType type, int source, double rows) {
    double least = statistics.least().orElse(Double.NaN);
    double greatest = statistics.greatest().orElse(Double.NaN);
    double room = type.kind() == DataType.Kind.BOOLEAN ? 2 : (greatest - least) / step(type) + 1;
    double values = rows;
    Basis basis = Basis.GUESSED;
    if (statistics.distinctValues().isPresent()) {
      values =
          Math.min(
              (double) statistics.distinctValues().getAsLong(),
              Double.isFinite(room) ? room : Double.MAX_VALUE);
      basis = Basis.COUNTED;
    } else if (Double.isFinite(room)) {
      values = Math.min(rows, room);
      // With just as much room as rows, the rows are numbered.
      basis = room == rows ? Basis.COUNTED : Basis.BOUNDED;
    }
    double nullShare =
        statistics.nulls().isPresent()
            ? (double) statistics.nulls().getAsLong() / Math.max(rows, 1)
            : USUAL_NULL_SHARE;
    return new ColumnEstimate(
        Math.max(values, 1),
        basis,
        nullShare,
        least,
        greatest,
        source,
        rows,
        rows,
        statistics.frequent());
  }

  /** Returns the least gap between two values of a type, or 0. */
  static double step(DataType type) {
    if (type instanceof DecimalType decimal) {
      return Math.pow(10, -decimal.scale());
    }
    return type.kind().isIntegral() || type.kind() == DataType.Kind.DATE ? 1 : 0;
  }

  /** Returns the spread once a condition on this very column has kept a share of the rows. */
  ColumnEstimate narrowed(double share, double from, double to) {
    return new ColumnEstimate(
        Math.max(values * share, 1), basis, 0, from, to, source, sourceRows, reach, Map.of());
  }

  /** Returns the spread of a function of this column that has some number of values. */
  ColumnEstimate mapped(double count, Basis known) {
    return new ColumnEstimate(
        count, known, nullShare, Double.NaN, Double.NaN, source, sourceRows, reach, Map.of());
  }

  /** Returns the spread of this column plus a constant. */
  ColumnEstimate shifted(double amount) {
    return new ColumnEstimate(
        values,
        basis,
        nullShare,
        least + amount,
        greatest + amount,
        source,
        sourceRows,
        reach,
        Map.of());
  }

  /** Returns the spread in a result that has no more than some of the source's rows. */
  ColumnEstimate within(double rows) {
    return rows >= reach
        ? this
        : new ColumnEstimate(
            values, basis, nullShare, least, greatest, source, sourceRows, rows, frequent);
  }

  /** Returns the spread once an outer join has given nulls in a share of its rows. */
  ColumnEstimate padded(double share) {
    return new ColumnEstimate(
        values,
        basis,
        share + (1 - share) * nullShare,
        least,
        greatest,
        source,
        sourceRows,
        reach,
        frequent);
  }

  /**
   * Returns the share of the rows that have a value. The others share evenly what the frequent ones
   * leave.
   */
  double shareOf(Object value) {
    Double known = frequent.get(value);
    if (known != null) {
      return known;
    }
    double left = 1 - nullShare - frequent.values().stream().mapToDouble(Double::doubleValue).sum();
    return Math.clamp(left / Math.max(1, values - frequent.size()), 0, 1 / values);
  }

  /** Returns how many distinct values are left. */
  public double present() {
    return Math.max(1, Math.min(values, reach));
  }

  /** Returns how many values two columns that are joined draw from together. */
  double valuesWith(ColumnEstimate other) {
    if (other.values > values) {
      return other.valuesWith(this);
    }
    if (basis != Basis.COUNTED) {
      // Without a count, the other is taken to be a key, and this one to refer to it.
      return other.values;
    }
    // A calendar covers far more than the facts that refer to it, and people ask for the days that
    // have facts.
    double shared =
        values
            * (Math.min(greatest, other.greatest) - Math.max(least, other.least))
            / (greatest - least);
    return reach <= shared ? Math.max(shared, other.values) : values;
  }
}
