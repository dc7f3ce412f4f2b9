package dev.weir.expressions.aggregate;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Aggregates;
import dev.weir.expressions.function.Functions;
import dev.weir.types.DataType;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** An aggregate function of expressions, as a logical plan holds it. */
public record Aggregation(
    AggregateCall.Function function, List<Expression> arguments, boolean distinct, DataType type) {
  public Aggregation withArguments(List<Expression> others) {
    return new Aggregation(function, others, distinct, type);
  }

  public boolean nullable() {
    return function != AggregateCall.Function.COUNT
        && function != AggregateCall.Function.APPROX_COUNT_DISTINCT;
  }

  /** Returns the same function of only the rows that meet a condition. */
  public Aggregation where(Expression condition) {
    return withArguments(
        arguments.stream().map(value -> Aggregates.when(condition, value)).toList());
  }

  /**
   * Returns what an operator must be given. A count looks only at whether its arguments are null,
   * so it takes one value at most.
   *
   * @param bind says whether a value can really be null
   */
  public List<Expression> operands(UnaryOperator<Expression> bind) {
    if (function != AggregateCall.Function.COUNT) {
      return arguments;
    }
    List<Expression> tested =
        arguments.stream()
            .filter(value ->
                !Expressions.isHarmless(value)
                    || (value.nullable() && bind.apply(value).nullable()))
            .toList();
    if (tested.size() <= 1) {
      return tested;
    }
    return List.of(
        Aggregates.when(
            Expressions.and(
                tested.stream().map(value -> Functions.call("isnotnull", value)).toList()),
            Literal.TRUE));
  }

  public String sql() {
    String name = function.name().toLowerCase(Locale.ROOT);
    StringJoiner text = new StringJoiner(", ", name + (distinct ? "(DISTINCT " : "("), ")");
    arguments.forEach(argument -> text.add(argument.sql()));
    return text.setEmptyValue(name + "(1)").toString();
  }
}
