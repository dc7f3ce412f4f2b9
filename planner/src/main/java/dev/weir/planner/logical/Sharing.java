package dev.weir.planner.logical;

import dev.weir.expressions.Expressions;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Decides which plans, if a query uses them twice, are computed once. */
public final class Sharing {
  private Sharing() {}

  /**
   * Marks a plan if computing it again could give other rows, or would repeat a grouping or an
   * exchange.
   *
   * @param identity the same for every use of the plan
   */
  public static LogicalPlan mark(LogicalPlan plan, Object identity) {
    return mark(plan, identity, null);
  }

  /**
   * Marks a plan that was made from an earlier one, which has been through here and is not walked
   * again.
   */
  public static LogicalPlan mark(LogicalPlan plan, Object identity, @Nullable LogicalPlan earlier) {
    return isWorthIt(plan, earlier) ? always(plan, identity) : plan;
  }

  public static LogicalPlan always(LogicalPlan plan, Object identity) {
    return new LogicalPlan.Shared(plan, Plans.columns(plan), identity);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing plans by value would walk them.
  private static boolean isWorthIt(LogicalPlan plan, @Nullable LogicalPlan earlier) {
    // A step that merged into the earlier one stands on that one's input.
    if (plan == earlier
        || (earlier != null
            && !(earlier instanceof LogicalPlan.Shared)
            && !(earlier instanceof LogicalPlan.Cached)
            && !earlier.inputs().isEmpty()
            && plan == earlier.inputs().getFirst())) {
      return false;
    }
    return switch (plan) {
      // What lies below these has been marked already.
      case LogicalPlan.Shared _, LogicalPlan.Cached _, LogicalPlan.Leaf _ -> false;
      case LogicalPlan.Aggregate _,
          LogicalPlan.Window _,
          LogicalPlan.Limit _,
          LogicalPlan.Repartition _,
          LogicalPlan.MapPartitions _ ->
          true;
      case LogicalPlan.Extend extend -> extend.isVolatile() || isWorthIt(extend.input(), earlier);
      default -> {
        for (LogicalPlan input : plan.inputs()) {
          if (isWorthIt(input, earlier)) {
            yield true;
          }
        }
        yield !(plan instanceof LogicalPlan.Union)
            && Plans.expressions(plan).stream().anyMatch(Expressions::isVolatile);
      }
    };
  }

  /** Adds to the number of uses of each shared plan, by its identity. */
  public static void countUses(LogicalPlan plan, IdentityHashMap<Object, Integer> uses) {
    if (!(plan instanceof LogicalPlan.Shared mark)
        || uses.merge(mark.identity(), 1, Integer::sum) == 1) {
      for (LogicalPlan input : plan.inputs()) {
        countUses(input, uses);
      }
    }
  }
}
