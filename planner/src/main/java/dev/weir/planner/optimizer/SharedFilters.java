package dev.weir.planner.optimizer;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.LogicalPlan.Shared;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a plan that is computed once for several uses from failing on rows that those uses filter
 * out. Uses with different filters each get a copy of it, if copies are sure to agree. Otherwise it
 * is computed for the rows that any use keeps.
 */
final class SharedFilters {
  private SharedFilters() {}

  /**
   * Takes a plan in which every mark has several uses, and returns it as it is if no filter
   * matters.
   */
  static LogicalPlan apply(LogicalPlan plan, FilterPushdown pushdown) {
    Map<Object, Integer> depths = new HashMap<>();
    findFallible(plan, 0, depths);
    if (depths.isEmpty()) {
      return plan;
    }
    LogicalPlan result = pushdown.apply(plan);
    boolean changed = false;
    // An enclosing plan's filters may reach the uses within it.
    for (Object identity :
        depths.keySet().stream().sorted(Comparator.comparing(depths::get)).toList()) {
      Uses uses = new Uses(identity, pushdown);
      var _ = uses.map(result, uses::note);
      if (uses.matter()) {
        result = uses.map(result, uses::rewrite);
        changed = true;
      }
    }
    return changed ? result : plan;
  }

  /** Leaves to each use the last columns that a shared plan computes, if they can fail. */
  static LogicalPlan withoutLastColumns(LogicalPlan step) {
    if (step instanceof Shared mark
        && mark.input() instanceof LogicalPlan.Extend last
        && Plans.mayFail(last)
        && !last.isVolatile()) {
      return last.withInput(
          withoutLastColumns(
              new Shared(last.input(), Plans.columns(last.input()), mark.identity())));
    }
    return step;
  }

  /**
   * Finds the marks of plans that can fail, each with the most marks that enclose a use of it.
   * Returns whether this plan can.
   */
  private static boolean findFallible(LogicalPlan plan, int depth, Map<Object, Integer> depths) {
    boolean fallible = false;
    for (LogicalPlan input : plan.inputs()) {
      fallible |= findFallible(input, plan instanceof Shared ? depth + 1 : depth, depths);
    }
    if (fallible && plan instanceof Shared mark) {
      depths.merge(mark.identity(), depth, Math::max);
    }
    return fallible || (depth > 0 && Plans.mayFail(plan));
  }

  /** The uses of one plan. Their filters are compared in terms of the first one's columns. */
  private static final class Uses {
    private final Object identity;
    private final FilterPushdown pushdown;
    private final Map<Expression, Boolean> protecting = new HashMap<>();

    /** For each distinct filter, the identity of the copy that serves it. */
    private final Map<Expression, Object> filters = new LinkedHashMap<>();

    private @Nullable Shared first;

    Uses(Object identity, FilterPushdown pushdown) {
      this.pushdown = pushdown;
      this.identity = identity;
    }

    /** Replaces each use, given the conjuncts of any filter just above it. */
    LogicalPlan map(LogicalPlan plan, BiFunction<Shared, List<Expression>, LogicalPlan> rule) {
      if (plan instanceof Filter filter
          && filter.input() instanceof Shared use
          && use.identity().equals(identity)) {
        return filter.withInput(rule.apply(use, Expressions.conjuncts(filter.condition())));
      }
      return plan instanceof Shared use && use.identity().equals(identity)
          ? rule.apply(use, List.of())
          : Plans.mapInputs(plan, input -> map(input, rule));
    }

    LogicalPlan note(Shared use, List<Expression> conjuncts) {
      first = first == null ? use : first;
      filters.computeIfAbsent(filter(use, conjuncts), _ -> new Object());
      return use;
    }

    boolean matter() {
      return !filters.containsKey(Literal.TRUE)
          ? !filters.isEmpty()
          : filters.size() > 1 && Plans.isRepeatable(first());
    }

    LogicalPlan rewrite(Shared use, List<Expression> conjuncts) {
      boolean copies = Plans.isRepeatable(first());
      Expression own = filter(use, conjuncts);
      Expression kept =
          Rewrite.replacing(first().columns(), use.columns())
              .apply(copies ? own : Expressions.or(List.copyOf(filters.keySet())));
      return new Shared(
          pushdown.apply(Filter.of(use.input(), Expressions.conjuncts(kept))),
          use.columns(),
          copies ? Objects.requireNonNull(filters.get(own)) : identity);
    }

    private Shared first() {
      return Objects.requireNonNull(first);
    }

    /** Returns those of a use's conjuncts that would get below a step that can fail. */
    private Expression filter(Shared use, List<Expression> conjuncts) {
      List<Expression> kept = new ArrayList<>();
      int seen = 0;
      for (Expression conjunct :
          Rewrite.replacing(use.columns(), first().columns()).all(conjuncts)) {
        boolean overtakes = kept.size() < seen++;
        if (!(overtakes && Expressions.mayFail(conjunct))
            && protecting.computeIfAbsent(conjunct, this::protects)) {
          kept.add(conjunct);
        }
      }
      return Expressions.and(kept);
    }

    private boolean protects(Expression conjunct) {
      LogicalPlan plan = first().input();
      return !exposed(pushdown.apply(new Filter(plan, conjunct)))
          .containsAll(exposed(pushdown.apply(plan)));
    }
  }

  /** Returns the steps that can fail, and those that read a nested shared plan that can. */
  private static List<LogicalPlan> exposed(LogicalPlan plan) {
    List<LogicalPlan> steps = new ArrayList<>();
    Plans.forEach(
        plan,
        step -> {
          if (Plans.mayFail(step)
              || step.inputs().stream()
                  .anyMatch(
                      input -> input instanceof Shared && Plans.anyStep(input, Plans::mayFail))) {
            steps.add(step);
          }
        });
    return steps;
  }
}
