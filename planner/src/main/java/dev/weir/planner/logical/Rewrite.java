package dev.weir.planner.logical;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import java.util.List;

/** A change to expressions that keeps their types, and leaves a column a column. */
@FunctionalInterface
public interface Rewrite {
  Expression apply(Expression expression);

  default ColumnRef column(ColumnRef column) {
    return (ColumnRef) apply(column);
  }

  default List<ColumnRef> columns(List<ColumnRef> columns) {
    return columns.stream().map(this::column).toList();
  }

  default List<Expression> all(List<Expression> expressions) {
    return expressions.stream().map(this::apply).toList();
  }
}
