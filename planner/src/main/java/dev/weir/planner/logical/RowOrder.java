package dev.weir.planner.logical;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.tables.Table;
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
    ColumnRef column = newPosition(ids);
    return new RowOrder(numbered(plan, column), List.of(by(column)));
  }

  /** Returns a new column for {@link #numbered}. */
  public static ColumnRef newPosition(ColumnIds ids) {
    return ids.columnFor(Functions.call(Builtin.ROW_POSITION));
  }

  public static LogicalPlan.Order by(ColumnRef position) {
    return new LogicalPlan.Order(position, false, true);
  }

  /**
   * Returns whether a plan's rows come from a sort that the query, or one that made a table, asked
   * for.
   */
  public static boolean isAsked(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Sort _, LogicalPlan.SortWithin _ -> true;
      case LogicalPlan.Window window -> !window.order().isEmpty() || isAsked(window.input());
      case LogicalPlan.Scan scan -> isSorted(scan.table());
      case LogicalPlan.Cached cached ->
          isAsked(cached.input()) || cached.cache().tables().stream().anyMatch(RowOrder::isSorted);
      case LogicalPlan.Aggregate _, LogicalPlan.Recursive _, LogicalPlan.Leaf _ -> false;
      case LogicalPlan.Filter _,
          LogicalPlan.Extend _,
          LogicalPlan.Expand _,
          LogicalPlan.Generate _,
          LogicalPlan.Limit _,
          LogicalPlan.Repartition _,
          LogicalPlan.Coalesce _,
          LogicalPlan.MapPartitions _,
          LogicalPlan.RequireUnique _,
          LogicalPlan.Hint _,
          LogicalPlan.Note _,
          LogicalPlan.Shared _ ->
          isAsked(plan.inputs().getFirst());
      case LogicalPlan.Join join -> !Plans.padsLeft(join.type()) && isAsked(join.left());
      case LogicalPlan.Union union -> union.inputs().stream().anyMatch(RowOrder::isAsked);
    };
  }

  private static boolean isSorted(Table table) {
    return table.hasAskedOrder()
        || !table.layout().order().isEmpty()
        || !table.layout().orderWithin().isEmpty();
  }

  /**
   * Returns whether a plan ends with a step that moves rows about, or with one and then steps that
   * do not.
   */
  private static boolean isShuffled(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Join _, LogicalPlan.Repartition _ -> true;
      case LogicalPlan.Window window -> window.order().isEmpty();
      case LogicalPlan.Extend _,
          LogicalPlan.Filter _,
          LogicalPlan.Hint _,
          LogicalPlan.Note _,
          LogicalPlan.Coalesce _ ->
          isShuffled(plan.inputs().getFirst());
      case LogicalPlan.Cached cached -> cached.cache().isOff() && isShuffled(cached.input());
      // Numbering its rows lower down makes it another plan, which must give the same rows.
      case LogicalPlan.Shared shared -> isShuffled(shared.input()) && Plans.isRepeatable(shared);
      default -> false;
    };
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

  /** Adds a column that rises with each row's position, below any steps that would disturb that. */
  public static LogicalPlan numbered(LogicalPlan plan, ColumnRef column) {
    boolean passes = plan instanceof LogicalPlan.Extend || plan instanceof LogicalPlan.Filter;
    boolean lower =
        isLostToSubquery(plan)
            || (isShuffled(plan) && isAsked(plan))
            || (passes && !Plans.outerColumns(plan).isEmpty());
    if (!lower) {
      return new LogicalPlan.Extend(
          plan, List.of(column), List.of(Functions.call(Builtin.ROW_POSITION)));
    }
    if (plan instanceof LogicalPlan.Shared || plan instanceof LogicalPlan.Cached) {
      return numbered(plan.inputs().getFirst(), column);
    }
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs());
    inputs.set(0, numbered(inputs.getFirst(), column));
    return plan.withInputs(inputs);
  }
}
