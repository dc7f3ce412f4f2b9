package dev.weir.planner.decorrelation;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Knows which parts of a subquery's plan read the enclosing query's columns. */
final class Correlation {
  private final Set<Integer> outer;
  private final IdentityHashMap<LogicalPlan, Boolean> known = new IdentityHashMap<>();

  Correlation(List<ColumnRef> outer) {
    this.outer = Plans.ids(outer);
  }

  /** Returns those of some outer columns that a plan reads. */
  static List<ColumnRef> readBy(LogicalPlan plan, List<ColumnRef> outer) {
    Set<Integer> read = Plans.ids(Plans.outerColumns(plan));
    return outer.stream().filter(column -> read.contains(column.index())).toList();
  }

  boolean in(Expression expression) {
    return Plans.readsAny(expression, outer);
  }

  /** Looks at one operation, and not at its inputs. */
  boolean at(LogicalPlan plan) {
    return Plans.expressions(plan).stream().anyMatch(this::in);
  }

  boolean within(LogicalPlan plan) {
    Boolean found = known.get(plan);
    if (found == null) {
      found = at(plan);
      for (LogicalPlan input : plan.inputs()) {
        found |= within(input);
      }
      known.put(plan, found);
    }
    return found;
  }
}
