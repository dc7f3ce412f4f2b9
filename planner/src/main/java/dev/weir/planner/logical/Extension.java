package dev.weir.planner.logical;

import static dev.weir.planner.logical.Plans.joined;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.SqlText;
import dev.weir.planner.syntax.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
      column = fresh(value, name == null ? SqlText.brief(value) : name);
      if (!Expressions.isVolatile(value)) {
        known.put(value, column);
      }
    }
    return column;
  }

  /** Returns a new column, even for a value that is one already. */
  public ColumnRef fresh(Expression value, String name) {
    columns.add(ids.column(name, value.type(), value.nullable()));
    values.add(value);
    return columns.getLast();
  }

  /** Adds the columns to a plan, in its last step if they do not read what that computes. */
  public LogicalPlan over(LogicalPlan input) {
    if (columns.isEmpty()) {
      return input;
    }
    if (input instanceof LogicalPlan.Extend last && last.columns().size() < Limits.MERGED) {
      Set<Integer> read = Plans.ids(values);
      if (last.columns().stream().noneMatch(column -> read.contains(column.index()))) {
        return new LogicalPlan.Extend(
            last.input(), joined(last.columns(), columns), joined(last.values(), values));
      }
    }
    return new LogicalPlan.Extend(input, columns, values);
  }
}
