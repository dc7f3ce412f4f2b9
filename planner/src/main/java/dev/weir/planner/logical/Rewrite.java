package dev.weir.planner.logical;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A change to expressions that keeps their types, and leaves a column a column. */
@FunctionalInterface
public interface Rewrite extends UnaryOperator<Expression> {
  Rewrite NONE = expression -> expression;

  default ColumnRef column(ColumnRef column) {
    return (ColumnRef) apply(column);
  }

  default List<ColumnRef> columns(List<ColumnRef> columns) {
    ColumnRef[] changed = new ColumnRef[columns.size()];
    for (int at = 0; at < changed.length; at++) {
      changed[at] = column(columns.get(at));
    }
    return List.of(changed);
  }

  default List<Expression> all(List<Expression> expressions) {
    Expression[] changed = new Expression[expressions.size()];
    for (int at = 0; at < changed.length; at++) {
      changed[at] = apply(expressions.get(at));
    }
    return List.of(changed);
  }

  static Rewrite ofColumns(Function<ColumnRef, ? extends Expression> replacement) {
    return expression -> Expressions.replaceColumns(expression, replacement);
  }

  /** Puts each of some values in place of the column at the same position. */
  static Rewrite replacing(List<ColumnRef> columns, List<? extends Expression> values) {
    Map<Integer, Expression> byId = new HashMap<>();
    for (int at = 0; at < columns.size(); at++) {
      byId.put(columns.get(at).index(), values.get(at));
    }
    return ofColumns(column -> byId.getOrDefault(column.index(), column));
  }

  /**
   * Puts columns in place of the parts that they hold, in whichever order those add or multiply.
   */
  static Rewrite holding(Map<Expression, ColumnRef> held) {
    return new Rewrite() {
      @Override
      public Expression apply(Expression value) {
        ColumnRef holder = value instanceof Literal ? null : held.get(value);
        if (holder == null && value instanceof Call call) {
          holder =
              call.is(Builtin.ADD) || call.is(Builtin.MULTIPLY)
                  ? held.get(call.withArguments(call.arguments().reversed()))
                  : null;
          return holder == null ? Expressions.mapArguments(call, this) : holder;
        }
        return holder == null ? value : holder;
      }
    };
  }
}
