package dev.weir.expressions.aggregate;

import dev.weir.types.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function of input columns. The planner has already rewritten DISTINCT and FILTER.
 *
 * @param arguments input columns; none for {@code count(*)}
 * @param type the result's type, by Spark's rules
 * @param sql what errors and plans call it
 * @param code the function, if it is {@code JAVA}
 */
public record AggregateCall(
    Function function,
    List<Integer> arguments,
    DataType type,
    String sql,
    @Nullable JavaAggregate code)
    implements Serializable {
  public AggregateCall(Function function, List<Integer> arguments, DataType type, String sql) {
    this(function, arguments, type, sql, null);
  }

  public AggregateCall withArguments(List<Integer> others) {
    return new AggregateCall(function, others, type, sql, code);
  }

  /** Each ignores null inputs. All but {@code COUNT} give null when no input is left. */
  public enum Function {
    /** Of no argument, or one of any type. */
    COUNT,
    /**
     * Of any integer type, double, or decimal. A whole number can give a bigint, decimal or double.
     */
    SUM,
    /** Of any integer type or double (giving double), or decimal. */
    AVG,
    /** As the two above, but null where a decimal result overflows. */
    TRY_SUM,
    TRY_AVG,
    /** Of any type. */
    MIN,
    /** Of any type. */
    MAX,
    /**
     * Of a value, which may be null, and an ordering: the value of a row with the least ordering.
     */
    MIN_BY,
    MAX_BY,
    /** Of a double. The sample forms, here and below, are null for one row. */
    VAR_POP,
    VAR_SAMP,
    STDDEV_POP,
    STDDEV_SAMP,
    /** Of a double, and null if it never varies. */
    SKEWNESS,
    KURTOSIS,
    /** Of two doubles, ignoring a row in which either is null. */
    COVAR_POP,
    COVAR_SAMP,
    /** As the covariances, and null if either column never varies. */
    CORR,
    /** Of y and x, as the covariances: a sum of products of distances from the means. */
    REGR_SXX,
    REGR_SYY,
    REGR_SXY,
    /** Of any integer type, giving that type. */
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    /** Of a bigint that is a well-mixed hash, giving a bigint that is never null. */
    APPROX_COUNT_DISTINCT,
    /** Of any arguments, ignoring a row in which any is null. */
    JAVA,
    /** Of any type: an array of the values, in no certain order. */
    COLLECT;

    public boolean isAverage() {
      return this == AVG || this == TRY_AVG;
    }
  }
}
