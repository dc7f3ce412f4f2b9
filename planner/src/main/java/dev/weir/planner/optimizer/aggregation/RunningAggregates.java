package dev.weir.planner.optimizer.aggregation;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.window.WindowFrame;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Extend;
import dev.weir.planner.logical.LogicalPlan.Order;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.TwoPhases;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates a join on one inequality without making its pairs, as for a running total that is
 * written as a subquery or a self join. The keys must come from one side, the outer, and the calls
 * must read the other. Both sides are sorted together, so that each outer row comes just after its
 * matches, and a running window gives it their partial results.
 */
public record RunningAggregates(ColumnIds ids, Estimates estimates) {

  private static final WindowFrame SO_FAR =
      new WindowFrame(new WindowFrame.Unbounded(), new WindowFrame.Rows(0));

  public LogicalPlan rewrite(LogicalPlan plan) {
    if (plan instanceof Aggregate aggregate
        && !aggregate.keys().isEmpty()
        && !aggregate.calls().isEmpty()) {
      for (InequalityJoin join : InequalityJoin.below(aggregate, estimates)) {
        LogicalPlan running = rewrite(aggregate, join);
        if (running != null) {
          return running;
        }
      }
    }
    return plan;
  }

  private @Nullable LogicalPlan rewrite(Aggregate aggregate, InequalityJoin join) {
    Set<Integer> innerIds = Plans.columnIds(join.inner());
    boolean padded = join.padded();
    Extend computed = aggregate.input() instanceof Extend extend ? extend : null;
    Set<Integer> kept =
        Plans.addIds(computed == null ? List.of() : computed.values(), Plans.ids(aggregate.keys()));
    if (!Collections.disjoint(kept, innerIds)
        || !aggregate.calls().stream().allMatch(call -> runs(call, innerIds, padded))) {
      return null;
    }
    TwoPhases phases = new TwoPhases(aggregate, padded, ids);
    ColumnRef matches = phases.rows();
    List<ColumnRef> passed =
        Plans.distinct(
            Plans.columns(join.outer()).stream()
                .filter(column -> kept.contains(column.index()))
                .toList());
    LogicalPlan rows = partials(phases.first(join.inner(), passed), join, matches);
    rows =
        padded
            ? rows
            : new LogicalPlan.Filter(
                rows, Functions.call(Builtin.IS_NOT_NULL, matches.asNullable()));
    return phases.second(computed == null ? rows : computed.withInput(rows));
  }

  private static boolean runs(Aggregation call, Set<Integer> innerIds, boolean padded) {
    return TwoPhases.isExact(call)
        && (!padded || Aggregations.ignoresPadding(call))
        && call.arguments().stream()
            .allMatch(value -> Expressions.isHarmless(value) && Plans.readsOnly(value, innerIds));
  }

  /**
   * Gives each outer row with a first phase's keys, and its results for that row's matches. All are
   * null if there are none.
   */
  private LogicalPlan partials(Aggregate first, InequalityJoin join, ColumnRef matches) {
    Rewrite copy = Plans.renumbering(join.outer(), ids);
    UnionColumns sides = new UnionColumns();
    first
        .keys()
        .forEach(
            key -> sides.add(key.asNullable(), copy.apply(key), new Literal(null, key.type())));
    ColumnRef isOuter =
        sides.add(
            ids.column("is outer", DataTypes.BooleanType, false), Literal.TRUE, Literal.FALSE);
    List<Expression> partition = new ArrayList<>();
    join.equal()
        .keys()
        .forEach(key ->
            partition.add(
                sides.add(nullableFor(key.right()), copy.apply(key.left()), key.right())));
    // An outer row with a null comes before every inner row, and so has no matches.
    List<Order> order =
        List.of(
            new Order(
                sides.add(
                    nullableFor(join.innerValue()),
                    copy.apply(join.outerValue()),
                    join.innerValue()),
                !join.less(),
                true),
            new Order(isOuter, join.strict(), true));
    List<ColumnRef> running = new ArrayList<>();
    List<Windowing> calls = new ArrayList<>();
    for (Aggregation call : first.calls()) {
      Aggregation placed =
          call.withArguments(
              call.arguments().stream()
                  .<Expression>map(value ->
                      sides.add(nullableFor(value), new Literal(null, value.type()), value))
                  .toList());
      running.add(Aggregations.result(call, ids));
      calls.add(
          Windowing.aggregate(
              placed, Aggregates.operands(placed, Rewrite.NONE), SO_FAR, List.of()));
    }
    Expression matched =
        Functions.call(
            Builtin.GREATER,
            Rewrite.replacing(first.results(), running).apply(matches),
            Literal.of(0L));
    LogicalPlan both = sides.union(Plans.mapAll(join.outer(), copy), join.matchable());
    return new Extend(
        new LogicalPlan.Filter(
            new LogicalPlan.Window(both, partition, order, running, calls, Long.MAX_VALUE),
            isOuter),
        first.results().stream().map(ColumnRef::asNullable).toList(),
        running.stream().map(value -> Aggregates.when(matched, value)).toList());
  }

  private ColumnRef nullableFor(Expression value) {
    return ids.columnFor(value).asNullable();
  }

  /** The columns of the union, with their values on each side. */
  private static final class UnionColumns {
    private final List<ColumnRef> columns = new ArrayList<>();
    private final List<Expression> ofOuter = new ArrayList<>();
    private final List<Expression> ofInner = new ArrayList<>();

    ColumnRef add(ColumnRef column, Expression outer, Expression inner) {
      columns.add(column);
      ofOuter.add(outer);
      ofInner.add(inner);
      return column;
    }

    LogicalPlan union(LogicalPlan outer, LogicalPlan inner) {
      return new LogicalPlan.Union(List.of(outer, inner), columns, List.of(ofOuter, ofInner));
    }
  }
}
