package dev.weir.planner.decorrelation;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Extend;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sharing;
import dev.weir.types.MapType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Plans joins whose right side may read the columns of the left. */
public final class Laterals {
  /**
   * How many times as large as the least it can be a source may be, to hold just the rows that
   * reach a subquery.
   */
  private static final int MOST_GROWTH = 16;

  private Laterals() {}

  /**
   * Returns a plan with no such reads. Those of queries further out are constants here, and go when
   * their own join is planned.
   */
  public static LogicalPlan plan(Join join, ColumnIds ids) {
    return plan(join, Literal.TRUE, ids);
  }

  /**
   * Plans a join whose result matters only for the left rows that meet a guard. The others may go
   * unmatched, and never make it fail.
   */
  public static LogicalPlan plan(Join join, Expression guard, ColumnIds ids) {
    List<ColumnRef> mentioned = Plans.outerColumns(join.right());
    Set<Integer> leftIds = mentioned.isEmpty() ? Set.of() : Plans.columnIds(join.left());
    List<ColumnRef> outer =
        Plans.distinct(mentioned).stream()
            .filter(column -> leftIds.contains(column.index()))
            .map(ColumnRef::asNullable)
            .toList();
    if (outer.isEmpty()) {
      return new Join(
          join.left(),
          join.right(),
          join.type(),
          Expressions.and(guarded(guard, List.of(join.condition()))),
          join.mark());
    }
    if (outer.stream().anyMatch(column -> column.type() instanceof MapType)) {
      return plan(withEntries(join, outer, ids), guard, ids);
    }
    boolean everyPair = join.type() == JoinType.INNER && join.condition().equals(Literal.TRUE);
    if (everyPair && join.right() instanceof Extend extend) {
      return extend.withInput(plan(Join.cross(join.left(), extend.input()), guard, ids));
    }
    Aggregate total =
        everyPair && join.right() instanceof Aggregate aggregate && aggregate.keys().isEmpty()
            ? aggregate
            : null;
    // An inner join would drop the rows that go unmatched.
    Expression reached = join.type() == JoinType.INNER && total == null ? Literal.TRUE : guard;
    Correlation correlation = new Correlation(outer);
    Lifting lifting = new Lifting(correlation, ids);
    Lifting.Lifted lifted = total == null ? lifting.lift(join.right()) : lifting.aggregate(total);
    LogicalPlan left = join.left();
    if (lifted == null) {
      Join keyed = withKeysInside(join, lifting, leftIds);
      if (keyed != null) {
        return plan(keyed, guard, ids);
      }
      List<LogicalPlan> source = new ArrayList<>();
      LogicalPlan shared = shareSource(left, Plans.ids(outer), false, source);
      if (Plans.anyStep(join.right(), Plans::mayFail)) {
        // An exact source holds the earlier subqueries, so a chain of them would double at each.
        LogicalPlan exact =
            shareSource(left, Plans.addIds(List.of(reached), Plans.ids(outer)), true, source);
        LogicalPlan least = lowestShared(source.getFirst(), Plans.ids(outer), source.getFirst());
        boolean affordable = steps(source.getLast()) <= MOST_GROWTH * (steps(least) + MOST_GROWTH);
        shared = affordable ? exact : shared;
        source.set(0, affordable ? source.getLast() : least);
      }
      left = shared;
      boolean takesAnyValues =
          Plans.isRepeatable(join.right())
              && !Plans.anyStep(
                  join.right(), step -> correlation.within(step) && Plans.mayFail(step));
      Unnesting unnesting =
          new Unnesting(
              correlation,
              outer,
              filtered(source.getFirst(), reached, leftIds),
              ids,
              takesAnyValues ? new Estimates() : null);
      Unnesting.Unnested right =
          total == null ? unnesting.unnest(join.right()) : unnesting.groups(total);
      lifted = new Lifting.Lifted(right.plan(), Conditions.same(outer, right.values()));
    }
    if (total != null) {
      return totals(left, (Aggregate) lifted.plan(), guarded(reached, lifted.conditions()), ids);
    }
    Expression condition =
        Expressions.and(
            guarded(reached, Plans.joined(lifted.conditions(), List.of(join.condition()))));
    return new Join(left, lifted.plan(), join.type(), condition, join.mark());
  }

  /**
   * Moves the keys of a join, such as that of an IN, into a subquery whose rows would otherwise
   * each be paired with the whole domain. Returns null if there are none that could prevent that.
   */
  private static @Nullable Join withKeysInside(Join join, Lifting lifting, Set<Integer> leftIds) {
    if (!Plans.isRepeatable(join.right()) || !Expressions.isHarmless(join.condition())) {
      return null;
    }
    Set<Integer> first = columnsAtDomain(join.right(), lifting);
    Map<Boolean, List<Expression>> moves =
        Expressions.conjuncts(join.condition()).stream()
            .collect(
                Collectors.partitioningBy(test ->
                    Equalities.of(test, first).keys().stream()
                        .anyMatch(key ->
                            key.left() instanceof ColumnRef column
                                && leftIds.contains(column.index()))));
    List<Expression> keys = moves.getOrDefault(true, List.of());
    return keys.isEmpty()
        ? null
        : new Join(
            join.left(),
            LogicalPlan.Filter.of(join.right(), keys),
            join.type(),
            Expressions.and(moves.getOrDefault(false, List.of())),
            join.mark());
  }

  /** Returns the columns that the domain is joined to, if a filter on top can get down to them. */
  private static Set<Integer> columnsAtDomain(LogicalPlan plan, Lifting lifting) {
    Lifting.Lifted lifted = lifting.lift(plan);
    if (lifted != null) {
      return Plans.columnIds(lifted.plan());
    }
    boolean passes =
        plan instanceof LogicalPlan.Filter
            || plan instanceof Extend
            || (plan instanceof Join join && !Plans.padsLeft(join.type()));
    return passes ? columnsAtDomain(plan.inputs().getFirst(), lifting) : Set.of();
  }

  /** Maps cannot be keys, so the subquery is given the entries of each one that it reads. */
  private static Join withEntries(Join join, List<ColumnRef> outer, ColumnIds ids) {
    List<ColumnRef> maps =
        outer.stream().filter(column -> column.type() instanceof MapType).toList();
    Extension entries = new Extension(ids);
    Map<Integer, Expression> rebuilt = new HashMap<>();
    maps.forEach(map ->
        rebuilt.put(
            map.index(),
            Functions.call(
                "map_from_entries", entries.column(Functions.call("map_entries", map)))));
    if (Plans.anyStep(
        join.right(),
        step ->
            step instanceof Aggregate groups
                && groups.keys().stream().anyMatch(key -> rebuilt.containsKey(key.index())))) {
      throw new WeirException(ErrorCode.UNSUPPORTED, "Rows cannot be grouped by a map.");
    }
    LogicalPlan right =
        Plans.mapAll(
            join.right(),
            value ->
                Expressions.replaceColumns(
                    value, column -> rebuilt.getOrDefault(column.index(), column)));
    return (Join) join.withInputs(List.of(entries.over(join.left()), right));
  }

  private static long steps(LogicalPlan plan) {
    return 1 + plan.inputs().stream().mapToLong(Laterals::steps).sum();
  }

  /**
   * Applies those tests of a guard for which a source has the columns. After one that is left out,
   * only harmless ones are safe.
   */
  private static LogicalPlan filtered(LogicalPlan source, Expression guard, Set<Integer> leftIds) {
    Set<Integer> lacking = new HashSet<>(leftIds);
    lacking.removeAll(Plans.columnIds(source));
    List<Expression> tests = new ArrayList<>();
    boolean skipped = false;
    for (Expression test : Expressions.conjuncts(guard)) {
      boolean lacks = Plans.readsAny(test, lacking);
      skipped |= lacks;
      if (!lacks && (!skipped || Expressions.isHarmless(test))) {
        tests.add(test);
      }
    }
    return LogicalPlan.Filter.of(source, tests);
  }

  private static List<Expression> guarded(Expression guard, List<Expression> conditions) {
    return conditions.stream().anyMatch(Plans::mayFailOnRows)
        ? Plans.joined(List.of(guard), conditions)
        : conditions;
  }

  /**
   * Finds the part of the left side that supplies the outer values, and marks it, as it will be
   * used again. It lies below the joins of other subqueries, or each would double the plan.
   *
   * @param exact whether it must not have rows that those joins drop
   */
  private static LogicalPlan shareSource(
      LogicalPlan plan, Set<Integer> read, boolean exact, List<LogicalPlan> found) {
    if (!inputSupplies(plan, read, exact)) {
      found.add(
          plan instanceof LogicalPlan.Leaf
                  || plan instanceof LogicalPlan.Cached
                  || plan instanceof LogicalPlan.Shared
              ? plan
              : Sharing.always(plan, new Object()));
      return found.getLast();
    }
    List<LogicalPlan> inputs = new ArrayList<>(plan.inputs());
    inputs.set(0, shareSource(inputs.getFirst(), read, exact, found));
    return plan.withInputs(inputs);
  }

  /** Returns the smallest part of a source that supplies the outer values and is marked already. */
  private static LogicalPlan lowestShared(LogicalPlan plan, Set<Integer> read, LogicalPlan lowest) {
    if (plan instanceof LogicalPlan.Shared shared) {
      return lowestShared(shared.input(), read, shared);
    }
    if (plan instanceof LogicalPlan.Leaf || plan instanceof LogicalPlan.Cached) {
      return plan;
    }
    return inputSupplies(plan, read, false)
        ? lowestShared(plan.inputs().getFirst(), read, lowest)
        : lowest;
  }

  /** Returns whether a step's first input has all the values that the step has of some columns. */
  private static boolean inputSupplies(LogicalPlan plan, Set<Integer> read, boolean exact) {
    List<ColumnRef> added = null;
    if (plan instanceof Extend extend) {
      added = extend.columns();
    } else if (plan instanceof Join join
        && join.type() != JoinType.INNER
        && !Plans.padsLeft(join.type())
        && !(exact && (join.type() == JoinType.LEFT_SEMI || join.type() == JoinType.LEFT_ANTI))) {
      added = Plans.joined(Plans.made(join), Plans.columns(join.right()));
    }
    return added != null && added.stream().noneMatch(column -> read.contains(column.index()));
  }

  /** Gives each left row its group's results, or if it has no group, the results for no rows. */
  static LogicalPlan totals(
      LogicalPlan left, Aggregate groups, List<Expression> conditions, ColumnIds ids) {
    List<ColumnRef> results = new ArrayList<>();
    List<ColumnRef> counts = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (ColumnRef result : groups.results()) {
      boolean count = !groups.calls().get(results.size()).nullable();
      results.add(count ? ids.columnFor(result) : result);
      if (count) {
        counts.add(result);
        values.add(Functions.call("coalesce", results.getLast().asNullable(), Literal.of(0L)));
      }
    }
    Aggregate right = new Aggregate(groups.input(), groups.keys(), results, groups.calls());
    Join join = new Join(left, right, JoinType.LEFT_OUTER, Expressions.and(conditions));
    return counts.isEmpty() ? join : new Extend(join, counts, values);
  }
}
