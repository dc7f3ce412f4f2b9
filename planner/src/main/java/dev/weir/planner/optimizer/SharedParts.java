package dev.weir.planner.optimizer;

import dev.weir.core.Planning;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.LogicalPlan.Shared;
import dev.weir.planner.logical.LogicalPlan.SharedScan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Cuts a plan into the parts that are computed once for several uses, and has each optimised alone.
 * A part's users have their filters pushed down first, so that it computes only the rows that one
 * of them keeps.
 */
final class SharedParts {
  /** A longer OR would cost more to test than it is likely to save. */
  private static final int MOST_FILTERS = 32;

  private final Predicate<Shared> isShared;
  private final IdentityHashMap<Object, Part> parts = new IdentityHashMap<>();

  /** Each comes after those that it reads. */
  private final List<Part> inOrder = new ArrayList<>();

  private static final class Part {
    Shared plan;

    /** What each use asks of a row, over the part's own columns. */
    final Set<Expression> filters = new LinkedHashSet<>();

    Part(Shared plan) {
      this.plan = plan;
    }
  }

  private SharedParts(Predicate<Shared> isShared) {
    this.isShared = isShared;
  }

  /**
   * Optimises a plan.
   *
   * @param isShared whether a mark has several uses; the other marks are dropped
   * @param filters whether its uses' filters may go into a part
   * @param pushdown the rules that move filters
   * @param rest the later rules, for which the parts that a plan reads are final
   */
  static LogicalPlan optimize(
      LogicalPlan plan,
      Predicate<Shared> isShared,
      boolean filters,
      UnaryOperator<LogicalPlan> pushdown,
      UnaryOperator<LogicalPlan> rest) {
    SharedParts all = new SharedParts(isShared);
    LogicalPlan main = pushdown.apply(all.cut(plan));
    if (all.inOrder.isEmpty()) {
      return rest.apply(main);
    }
    all.noteFilters(main);
    for (Part part : all.inOrder.reversed()) {
      boolean narrows =
          filters
              && !part.filters.isEmpty()
              && !part.filters.contains(Literal.TRUE)
              && part.filters.size() <= MOST_FILTERS;
      LogicalPlan rows = part.plan.input();
      part.plan =
          (Shared)
              part.plan.withInput(
                  pushdown.apply(
                      narrows
                          ? new Filter(rows, Expressions.or(List.copyOf(part.filters)))
                          : rows));
      all.noteFilters(part.plan.input());
    }
    for (Part part : all.inOrder) {
      part.plan = (Shared) part.plan.withInput(rest.apply(all.linked(part.plan.input())));
    }
    return rest.apply(all.linked(main));
  }

  private LogicalPlan cut(LogicalPlan plan) {
    if (!(plan instanceof Shared mark)) {
      return Plans.mapInputs(plan, this::cut);
    }
    if (!isShared.test(mark)) {
      return cut(mark.input());
    }
    Part part = parts.get(mark.identity());
    if (part == null) {
      part = new Part(new Shared(cut(mark.input()), mark.columns(), mark.identity()));
      parts.put(mark.identity(), part);
      inOrder.add(part);
    }
    return new SharedScan(part.plan, mark.columns());
  }

  private Part partOf(SharedScan use) {
    return Objects.requireNonNull(parts.get(use.shared().identity()));
  }

  private void noteFilters(LogicalPlan plan) {
    Planning.step();
    if (plan instanceof Filter filter
        && filter.input() instanceof SharedScan use
        && !Expressions.isVolatile(filter.condition())) {
      Expression harmless =
          Expressions.and(
              Expressions.conjuncts(filter.condition()).stream()
                  .filter(Expressions::isHarmless)
                  .toList());
      partOf(use)
          .filters
          .add(
              Rewrite.replacing(use.columns(), use.shared().columns()).apply(Plans.held(harmless)));
    } else if (plan instanceof SharedScan use) {
      partOf(use).filters.add(Literal.TRUE);
    } else {
      for (LogicalPlan input : plan.inputs()) {
        noteFilters(input);
      }
    }
  }

  /** Points each use at its part as that now is. */
  private LogicalPlan linked(LogicalPlan plan) {
    return Plans.bottomUp(
        plan,
        step ->
            step instanceof SharedScan use
                ? new SharedScan(partOf(use).plan, use.columns())
                : step);
  }
}
