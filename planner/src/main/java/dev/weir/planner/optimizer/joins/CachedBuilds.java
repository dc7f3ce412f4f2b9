package dev.weir.planner.optimizer.joins;

import dev.weir.core.Settings;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinHint;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.tables.InputTable;
import java.util.List;

/**
 * Where one side of a join differs from call to call of a prepared query, has the other side built
 * even if it is the larger, since its table serves them all.
 */
public final class CachedBuilds {
  private static final int BYTES_PER_VALUE = 24;

  private CachedBuilds() {}

  public static LogicalPlan apply(LogicalPlan plan, Estimates estimates, Settings settings) {
    if (!varies(plan) || settings.get(Settings.BROADCAST_THRESHOLD) < 0) {
      return plan;
    }

    double mostValues = settings.find(Settings.BROADCAST_LIMIT).orElse(0L) / 2.0 / BYTES_PER_VALUE;
    return Plans.bottomUp(
        plan,
        step -> {
          if (!(step instanceof LogicalPlan.Join join)
              || varies(join.left()) == varies(join.right())) {
            return step;
          }
          boolean keepsLeft = varies(join.right());
          LogicalPlan kept = keepsLeft ? join.left() : join.right();
          boolean onlyProbed =
              keepsLeft
                  ? join.type() == JoinType.INNER || join.type() == JoinType.RIGHT_OUTER
                  : !Plans.padsLeft(join.type());
          LogicalPlan other = keepsLeft ? join.right() : join.left();
          // A few rows that each match many are better served by a table of their own.
          boolean looksUp =
              readsInput(other) || estimates.of(join).rows() <= 2 * estimates.of(other).rows();
          if (!onlyProbed
              || !looksUp
              || join.inputs().stream().anyMatch(CachedBuilds::isHinted)
              || estimates.of(other).rows() > estimates.of(kept).rows()
              || estimates.of(kept).rows() * Plans.columns(kept).size() > mostValues) {
            return step;
          }
          LogicalPlan hinted = new LogicalPlan.Hint(kept, JoinHint.BROADCAST);
          return join.withInputs(
              keepsLeft ? List.of(hinted, join.right()) : List.of(join.left(), hinted));
        });
  }

  private static boolean readsInput(LogicalPlan plan) {
    return Plans.anyStep(
        plan, step -> step instanceof LogicalPlan.Scan scan && scan.table() instanceof InputTable);
  }

  private static boolean varies(LogicalPlan plan) {
    return readsInput(plan)
        || Plans.anyStep(
            plan, step -> Plans.expressions(step).stream().anyMatch(Expressions::hasParameter));
  }

  private static boolean isHinted(LogicalPlan side) {
    return side instanceof LogicalPlan.Hint
        || (side instanceof LogicalPlan.Unary above && isHinted(above.input()));
  }
}
