package dev.weir.profile.diagnosis;

import dev.weir.profile.Finding;
import dev.weir.profile.Operator;
import dev.weir.profile.Plan;
import dev.weir.profile.Profile;
import dev.weir.profile.text.Units;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** An operator gave far more or fewer rows than planned, and its inputs do not explain that. */
final class EstimateRule {
  private static final long LEAST_ROWS = 50_000;

  /** How far off an estimate must be where a join is planned from it, and elsewhere. */
  private static final int FACTOR_UNDER_JOIN = 20;

  private static final int FACTOR = 100;

  private final Profile profile;
  private final Plan plan;
  private final Set<Integer> underJoin = new HashSet<>();

  /** Those whose rows a limit, or a join's filter, may have cut short. */
  private final Set<Integer> cutShort = new HashSet<>();

  EstimateRule(Profile profile, Plan plan) {
    this.profile = profile;
    this.plan = plan;
    for (Operator operator : plan.operators()) {
      for (Operator.Input input : operator.inputs()) {
        if (operator.isJoin() || underJoin.contains(operator.id())) {
          underJoin.add(input.operator());
        }
        if (cutShort.contains(operator.id())
            || operator.name().equals("Limit")
            || operator.measured().filteredRows() > 0) {
          cutShort.add(input.operator());
        }
      }
    }
  }

  Optional<Finding> apply(Operator operator) {
    long rows = operator.measured().rows();
    long estimate = operator.planned().rows();
    double error = error(operator);
    double inherited =
        plan.inputs(operator).stream().mapToDouble(EstimateRule::error).max().orElse(1);
    boolean feedsJoin = underJoin.contains(operator.id());
    // A scan skips what its filters rule out, and nothing is planned from the root's rows.
    boolean excused =
        rows < estimate
            && (profile.failed()
                || operator.stage() == 0
                || operator.inputs().isEmpty()
                || cutShort.contains(operator.id()));
    if (excused
        || Math.max(rows, estimate) < LEAST_ROWS
        || error / inherited < (feedsJoin ? FACTOR_UNDER_JOIN : FACTOR)
        || (!feedsJoin && rows < estimate)) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Finding.Kind.BAD_ESTIMATE,
            operator.id(),
            "The estimate for " + operator.label() + " is far off",
            "The planner expected %s and it gave %s, %s %s. %s"
                .formatted(
                    Units.count(estimate, "row"),
                    Units.count(rows),
                    Units.times(Math.max(rows, estimate), Math.min(rows, estimate)),
                    rows > estimate ? "as many" : "fewer",
                    feedsJoin
                        ? "The order and the sides of the joins above it were chosen from that."
                        : "Partitions were sized from that."),
            "Cache this step's result or its tables, since a cached table has exact row and distinct counts."
                + (feedsJoin ? " Or choose the join's strategy with a hint." : "")));
  }

  private static double error(Operator operator) {
    double ratio =
        (double) Math.max(1, operator.measured().rows())
            / (double) Math.max(1, operator.planned().rows());
    return Math.max(ratio, 1 / ratio);
  }
}
