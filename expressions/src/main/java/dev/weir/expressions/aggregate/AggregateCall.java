package dev.weir.expressions.aggregate;

import dev.weir.types.DataType;
import java.io.Serializable;
import java.util.List;

/**
 * An aggregate function of input columns. The planner has already rewritten DISTINCT and FILTER.
 *
 * @param arguments input columns; none for {@code count(*)}
 * @param type the result's type, by Spark's rules
 * @param sql what errors and plans call it
 */
public record AggregateCall(Function function, List<Integer> arguments, DataType type, String sql)
    implements Serializable {

  /** Each ignores null inputs. All but {@code COUNT} give null when no input is left. */
  public enum Function {
    /** Of no argument, or one of any type. */
    COUNT,
    /** Of any integer type (giving bigint), double, or decimal. */
    SUM,
    /** Of any integer type or double (giving double), or decimal. */
    AVG,
    /** Of any type. */
    MIN,
    /** Of any type. */
    MAX
  }
}
