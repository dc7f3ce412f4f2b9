package dev.weir.planner.optimizer;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Has the tables of a large query with several joins sample the columns that its estimates rest on.
 * A table keeps what it finds for later queries.
 */
final class Sampling {
  private static final int LEAST_JOINS = 2;

  /** A query of fewer rows is over in less time than sampling takes. */
  private static final int LEAST_ROWS = 200_000;

  private static final int MOST_COLUMNS = 128;

  private final List<LogicalPlan.Scan> scans = new ArrayList<>();
  private final Set<Integer> tested = new HashSet<>();
  private int joins;

  private Sampling() {}

  static void request(LogicalPlan plan) {
    Sampling found = new Sampling();
    Plans.forEach(plan, found::note);
    if (found.joins >= LEAST_JOINS
        && found.scans.stream().anyMatch(scan -> scan.table().estimatedRows() >= LEAST_ROWS)) {
      found.sample();
    }
  }

  private void note(LogicalPlan step) {
    switch (step) {
      case LogicalPlan.Scan scan -> scans.add(scan);
      case LogicalPlan.Filter filter -> noteEqualities(filter.condition());
      case LogicalPlan.Aggregate aggregate -> Plans.addIds(aggregate.keys(), tested);
      case LogicalPlan.Join join -> {
        joins++;
        noteEqualities(join.condition());
      }
      default -> {}
    }
  }

  /** A column's bounds are enough for a test of a range. */
  private void noteEqualities(Expression condition) {
    if (condition instanceof Call call) {
      switch (call.function()) {
        case Builtin.AND, Builtin.OR, Builtin.NOT -> call.arguments().forEach(this::noteEqualities);
        case Builtin.EQUAL, Builtin.NOT_EQUAL, Builtin.NULL_SAFE_EQUAL, Builtin.IN ->
            Plans.addIds(call.arguments(), tested);
        default -> {}
      }
    }
  }

  private void sample() {
    int left = MOST_COLUMNS;
    for (LogicalPlan.Scan scan : scans) {
      for (int at = 0; at < scan.columns().size(); at++) {
        if (tested.contains(scan.columns().get(at).index()) && left-- > 0) {
          scan.table().sample(at);
        }
      }
    }
  }
}
