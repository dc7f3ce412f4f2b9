package dev.weir.expressions.function;

import static dev.weir.expressions.function.Functions.call;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.types.DataTypes;
import java.util.List;

/**
 * The least-squares line through the pairs that have no null, from their means and variances.
 *
 * @param pair y and then x, as doubles
 */
record Regression(List<Expression> pair, Aggregator rows) {
  private static final int Y = 0;
  private static final int X = 1;
  private static final Literal ZERO = Literal.of(0.0);

  Expression sxx() {
    return call("*", of(Function.VAR_POP, X), count());
  }

  Expression syy() {
    return call("*", of(Function.VAR_POP, Y), count());
  }

  Expression sxy() {
    return call("*", ofBoth(Function.COVAR_POP), count());
  }

  Expression slope() {
    return call("/", ofBoth(Function.COVAR_POP), call("nullif", of(Function.VAR_POP, X), ZERO));
  }

  Expression intercept() {
    return call("-", of(Function.AVG, Y), call("*", slope(), of(Function.AVG, X)));
  }

  /** A level line fits its points exactly, and points above one another have no line. */
  Expression determination() {
    Expression correlation = ofBoth(Function.CORR);
    return call(
        "case",
        call("=", of(Function.VAR_POP, X), ZERO),
        Literal.NULL,
        call("=", of(Function.VAR_POP, Y), ZERO),
        Literal.of(1.0),
        call("*", correlation, correlation));
  }

  private Expression count() {
    return rows.aggregate(new Aggregation(Function.COUNT, pair, false, DataTypes.LongType));
  }

  private Expression ofBoth(Function function) {
    return rows.aggregate(new Aggregation(function, pair, false, DataTypes.DoubleType));
  }

  private Expression of(Function function, int column) {
    Expression paired = Aggregates.when(call("isnotnull", pair.get(1 - column)), pair.get(column));
    return rows.aggregate(new Aggregation(function, List.of(paired), false, DataTypes.DoubleType));
  }
}
