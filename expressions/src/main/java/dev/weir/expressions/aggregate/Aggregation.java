package dev.weir.expressions.aggregate;

import dev.weir.expressions.Expression;
import dev.weir.types.DataType;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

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

  public String sql() {
    String name = function.name().toLowerCase(Locale.ROOT);
    StringJoiner text = new StringJoiner(", ", name + (distinct ? "(DISTINCT " : "("), ")");
    arguments.forEach(argument -> text.add(argument.sql()));
    return text.setEmptyValue(name + "(1)").toString();
  }
}
