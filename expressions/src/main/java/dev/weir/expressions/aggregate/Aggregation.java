package dev.weir.expressions.aggregate;

import dev.weir.expressions.Expression;
import dev.weir.expressions.SqlText;
import dev.weir.types.DataType;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An aggregate function of expressions, as a logical plan holds it. */
public record Aggregation(
    AggregateCall.Function function,
    List<Expression> arguments,
    boolean distinct,
    DataType type,
    @Nullable JavaAggregate code) {
  public Aggregation(
      AggregateCall.Function function,
      List<Expression> arguments,
      boolean distinct,
      DataType type) {
    this(function, arguments, distinct, type, null);
  }

  public Aggregation withArguments(List<Expression> others) {
    return new Aggregation(function, others, distinct, type, code);
  }

  /** Returns the call on the input columns that hold its operands. */
  public AggregateCall bind(List<Integer> columns) {
    return new AggregateCall(function, List.copyOf(columns), type, SqlText.shorten(sql()), code);
  }

  public boolean nullable() {
    return function != AggregateCall.Function.COUNT
        && function != AggregateCall.Function.APPROX_COUNT_DISTINCT;
  }

  public String sql() {
    String name = code == null ? function.name().toLowerCase(Locale.ROOT) : code.name();
    StringJoiner text = new StringJoiner(", ", name + (distinct ? "(DISTINCT " : "("), ")");
    arguments.forEach(argument -> text.add(argument.sql()));
    return text.setEmptyValue(name + "(1)").toString();
  }
}
