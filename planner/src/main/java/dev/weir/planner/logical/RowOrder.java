package dev.weir.planner.logical;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Functions;
import java.util.ArrayList;
import java.util.List;

/**
 * The order of a plan's rows. SQL leaves it open which rows an OFFSET with no ORDER BY skips, but
 * the answer should not change with how a join happens to be run.
 *
 * @param plan the same rows, with any column that the keys need
 */
public record RowOrder(LogicalPlan plan, List<LogicalPlan.Order> keys) {
  /** Returns the order of the nearest sort, or else that in which the leftmost input is read. */
  public static RowOrder of(LogicalPlan plan, ColumnIds ids) {
    List<LogicalPlan.Order> sorted = sortKeys(plan);
    if (!sorted.isEmpty()) {
      return new RowOrder(plan, sorted);
    }
    Expression position = Functions.call("monotonically_increasing_id");
    ColumnRef column = ids.columnFor(position);
    return new RowOrder(
        numbered(plan, column, position), List.of(new LogicalPlan.Order(column, false, true)));
  }

  private static List<LogicalPlan.Order> sortKeys(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Sort sort -> sort.keys();
      case LogicalPlan.Extend _, LogicalPlan.Filter _, LogicalPlan.Limit _, LogicalPlan.Shared _ ->
          sortKeys(plan.inputs().getFirst());
      default -> List.of();
    };
  }

  /** Returns whether the last step that could disturb the order is the join for a subquery. */
  public static boolean isLostToSubquery(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Join join -> !Plans.givesRight(join.type());
      case LogicalPlan.Extend _, LogicalPlan.Filter _ -> isLostToSubquery(plan.inputs().getFirst());
      default -> false;
    };
  }

  private static LogicalPlan numbered(LogicalPlan plan, ColumnRef column, Expression position) {
    boolean passes = plan instanceof LogicalPlan.Extend || plan instanceof LogicalPlan.Filter;
    if (!isLostToSubquery(plan) && !(passes && !Plans.outerColumns(plan).isEmpty())) {
      return new LogicalPlan.Extend(plan, List.of(column), List.of(position));
    }
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs());
    inputs.set(0, numbered(inputs.getFirst(), column, position));
    return plan.withInputs(inputs);
  }
}
