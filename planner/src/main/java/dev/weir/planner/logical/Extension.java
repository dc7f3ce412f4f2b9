package dev.weir.planner.logical;

import static dev.weir.planner.logical.Plans.joined;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the columns to compute over a plan, each distinct expression once. */
public final class Extension {
  private final ColumnIds ids;
  private final Map<Expression, ColumnRef> known = new HashMap<>();
  private final List<ColumnRef> columns = new ArrayList<>();
  private final List<Expression> values = new ArrayList<>();

  public Extension(ColumnIds ids) {
    this.ids = ids;
  }

  /** Returns the column that will hold a value, named after it if the column is new. */
  public ColumnRef column(Expression value) {
    return column(value, null);
  }

  public ColumnRef column(Expression value, @Nullable String name) {
    ColumnRef column = value instanceof ColumnRef existing ? existing : known.get(value);
    if (column == null) {
      column =
          name == null ? ids.columnFor(value) : ids.column(name, value.type(), value.nullable());
      columns.add(column);
      values.add(value);
      if (!Expressions.isVolatile(value)) {
        known.put(value, column);
      }
    }
    return column;
  }

  /** Adds the columns to a plan, in its last step if they do not read what that computes. */
  public LogicalPlan over(LogicalPlan input) {
    if (columns.isEmpty()) {
      return input;
    }
    if (input instanceof LogicalPlan.Extend last) {
      int first = last.columns().getFirst().index();
      if (Plans.ids(values).stream().allMatch(id -> id < first)) {
        return new LogicalPlan.Extend(
            last.input(), joined(last.columns(), columns), joined(last.values(), values));
      }
    }
    return new LogicalPlan.Extend(input, columns, values);
  }
}
