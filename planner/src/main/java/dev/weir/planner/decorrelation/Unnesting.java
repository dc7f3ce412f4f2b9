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
import dev.weir.planner.logical.LogicalPlan.Filter;
import dev.weir.planner.logical.LogicalPlan.Join;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.RowOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The general way, after Neumann and Kemper's "Unnesting Arbitrary Queries": computes a subquery
 * for all the distinct values of the outer columns at once, by carrying them through its plan.
 *
 * <p>The domain, which is those distinct values, joins the plan as high up and with as few columns
 * as it can. Low down, it would meet each table on only the equalities that lie there, or on none.
 *
 * @param source a plan that has every value of the outer columns that the subquery will be given
 * @param estimates null if the subquery must be computed for no other values than the source has
 */
record Unnesting(
    Correlation correlation,
    List<ColumnRef> outer,
    LogicalPlan source,
    ColumnIds ids,
    @Nullable Estimates estimates) {
  /** A plan with a column for each outer one, which says for what values a row was computed. */
  record Unnested(LogicalPlan plan, List<ColumnRef> values) {}

  Unnested unnest(LogicalPlan plan) {
    Unnested rows = withDomain(plan);
    return estimates == null ? rows : Substitution.apply(rows, estimates);
  }

  private Unnested withDomain(LogicalPlan plan) {
    Lifting.Lifted lifted = lifting().lift(plan);
    if (lifted == null
        && holdsRows(plan)
        && Correlation.readBy(plan, outer).size() < outer.size()) {
      lifted = forOwnValues(plan);
    }
    if (lifted != null) {
      Unnested domain = domain();
      return new Unnested(
          LogicalPlan.Filter.of(
              Join.cross(domain.plan(), lifted.plan()), reading(domain).all(lifted.conditions())),
          domain.values());
    }
    return switch (plan) {
      case LogicalPlan.Shared _,
          LogicalPlan.Cached _,
          LogicalPlan.Repartition _,
          LogicalPlan.Coalesce _ ->
          unnest(plan.inputs().getFirst());
      case LogicalPlan.SortWithin sort ->
          unnest(new LogicalPlan.Sort(sort.input(), sort.keys(), Long.MAX_VALUE));
      case LogicalPlan.Limit limit -> limit(limit);
      case LogicalPlan.Recursive recursive ->
          throw new WeirException(
              ErrorCode.UNSUPPORTED,
              "The recursive query `"
                  + recursive.recursion().name()
                  + "` reads a column of an enclosing query, which is not supported.");
      case Aggregate aggregate -> aggregate.keys().isEmpty() ? total(aggregate) : groups(aggregate);
      case LogicalPlan.Window window -> {
        Unnested input = unnest(window.input());
        LogicalPlan.Window own = (LogicalPlan.Window) above(window, input);
        yield new Unnested(
            own.partitionedBy(Plans.joined(input.values(), own.partition())), input.values());
      }
      case LogicalPlan.Filter _,
          LogicalPlan.Extend _,
          LogicalPlan.Expand _,
          LogicalPlan.Generate _,
          LogicalPlan.Sort _,
          LogicalPlan.MapPartitions _,
          LogicalPlan.RequireUnique _,
          LogicalPlan.Hint _,
          LogicalPlan.Note _ -> {
        Unnested input = unnest(plan.inputs().getFirst());
        yield new Unnested(above((LogicalPlan.Unary) plan, input), input.values());
      }
      case Join join -> join(join);
      case LogicalPlan.Union union -> union(union);
      case LogicalPlan.Leaf _ -> throw new IllegalStateException("A leaf is never correlated.");
    };
  }

  private Lifting lifting() {
    return new Lifting(correlation, ids);
  }

  private static boolean holdsRows(LogicalPlan plan) {
    return plan instanceof Aggregate
        || plan instanceof LogicalPlan.Window
        || plan instanceof LogicalPlan.Limit;
  }

  /** Computes a plan for the distinct values of just the outer columns that it reads. */
  private Lifting.Lifted forOwnValues(LogicalPlan plan) {
    List<ColumnRef> read = Correlation.readBy(plan, outer);
    Unnested rows = new Unnesting(correlation, read, source, ids, estimates).unnest(plan);
    return new Lifting.Lifted(rows.plan(), Conditions.same(read, rows.values()));
  }

  private Unnested domain() {
    Rewrite renumbering = Plans.renumbering(source, ids);
    List<ColumnRef> values = renumbering.columns(outer);
    return new Unnested(
        new Aggregate(Plans.mapAll(source, renumbering), values, List.of(), List.of()), values);
  }

  private Rewrite reading(Unnested input) {
    return Rewrite.replacing(outer, input.values());
  }

  private LogicalPlan above(LogicalPlan.Unary plan, Unnested input) {
    return plan.withInput(input.plan()).map(reading(input));
  }

  /** Groups by the outer values too. Those for which there are no rows have no group. */
  Unnested groups(Aggregate aggregate) {
    Unnested input = unnest(aggregate.input());
    Aggregate own = (Aggregate) above(aggregate, input);
    List<ColumnRef> keys = Plans.distinct(Plans.joined(input.values(), own.keys()));
    return new Unnested(
        new Aggregate(own.input(), keys, own.results(), own.calls()), input.values());
  }

  private Unnested total(Aggregate aggregate) {
    Unnested domain = domain();
    Lifting.Lifted groups = lifting().aggregate(aggregate);
    if (groups == null) {
      Unnested rows = groups(aggregate);
      groups = new Lifting.Lifted(rows.plan(), Conditions.same(outer, rows.values()));
    }
    List<Expression> conditions = reading(domain).all(groups.conditions());
    return new Unnested(
        Laterals.totals(domain.plan(), (Aggregate) groups.plan(), conditions, ids),
        domain.values());
  }

  private Unnested limit(LogicalPlan.Limit limit) {
    RowOrder rows = RowOrder.of(limit.input(), ids);
    Unnested input = unnest(rows.plan());
    List<LogicalPlan.Order> order = LogicalPlan.Order.map(rows.keys(), reading(input));
    LogicalPlan.Window numbered =
        LogicalPlan.Window.numbering(input.plan(), input.values(), order, ids);
    ColumnRef number = numbered.columns().getFirst();
    List<Expression> kept = new ArrayList<>();
    if (limit.offset() > 0) {
      kept.add(Functions.call(">", number, Literal.of(limit.offset())));
    }
    if (limit.limit() < Integer.MAX_VALUE - limit.offset()) {
      kept.add(Functions.call("<=", number, Literal.of((int) (limit.offset() + limit.limit()))));
    }
    return new Unnested(Filter.of(numbered, kept), input.values());
  }

  private Unnested join(Join join) {
    JoinType type = join.type();
    if (Plans.padsLeft(type)) {
      return type == JoinType.RIGHT_OUTER
          ? carriedByLeft(swapped(join, JoinType.LEFT_OUTER))
          : fullJoin(join);
    }
    boolean swaps =
        type == JoinType.INNER
            && correlation.within(join.right())
            && lifting().lift(join.left()) != null;
    return carriedByLeft(swaps ? swapped(join, type) : join);
  }

  private static Join swapped(Join join, JoinType type) {
    return new Join(/* left= */ join.right(), /* right= */ join.left(), type, join.condition());
  }

  /**
   * The left side carries the outer values, and what the right side asks of them goes in the join's
   * condition.
   */
  private Unnested carriedByLeft(Join join) {
    Unnested left = unnest(join.left());
    Lifting.Lifted right = lifting().lift(join.right());
    if (right == null) {
      right = forOwnValues(join.right());
    }
    Expression condition =
        reading(left)
            .apply(Expressions.and(Plans.joined(right.conditions(), List.of(join.condition()))));
    Join both = new Join(left.plan(), right.plan(), join.type(), condition, join.mark());
    return new Unnested(
        join.type() == JoinType.LEFT_SEMI ? linked(both, Plans.ids(left.values())) : both,
        left.values());
  }

  /**
   * A semi join may be all that ties the left side's own rows to the domain, but it has to wait
   * until those two are joined. So its keys become an inner join with the right side's distinct
   * keys, and the three can be joined in any order.
   */
  private LogicalPlan linked(Join semi, Set<Integer> domain) {
    Equalities parts = Equalities.of(semi.condition(), Plans.columnIds(semi.right()));
    long onDomain = parts.values(true).stream().filter(key -> Plans.readsOnly(key, domain)).count();
    boolean whole = parts.residual().isEmpty();
    if (onDomain == 0 || onDomain == parts.keys().size() || !(whole || mayCopy(semi.right()))) {
      return semi;
    }
    Rewrite copy = whole ? Rewrite.NONE : Plans.renumbering(semi.right(), ids);
    Extension computed = new Extension(ids);
    List<ColumnRef> keys = new ArrayList<>();
    List<Expression> tests = new ArrayList<>();
    for (Equalities.Key key : parts.keys()) {
      keys.add(computed.column(copy.apply(key.right())));
      tests.add(Functions.call(key.nullsMatch() ? "<=>" : "=", key.left(), keys.getLast()));
    }
    LogicalPlan distinct =
        new Aggregate(
            computed.over(Plans.mapAll(semi.right(), copy)),
            Plans.distinct(keys),
            List.of(),
            List.of());
    Join matched = new Join(semi.left(), distinct, JoinType.INNER, Expressions.and(tests));
    return whole ? matched : semi.withInputs(List.of(matched, semi.right()));
  }

  /** A plan that has semi joins of its own could double at each level. */
  private static boolean mayCopy(LogicalPlan plan) {
    return Plans.isRepeatable(plan)
        && !Plans.anyStep(
            plan, step -> step instanceof Join join && join.type() == JoinType.LEFT_SEMI);
  }

  private Unnested fullJoin(Join join) {
    Unnested left = unnest(join.left());
    Unnested right = unnest(join.right());
    List<Expression> conditions =
        Plans.joined(
            Conditions.same(left.values(), right.values()),
            List.of(reading(left).apply(join.condition())));
    Join both = new Join(left.plan(), right.plan(), join.type(), Expressions.and(conditions));
    Extension either = new Extension(ids);
    List<ColumnRef> values = new ArrayList<>();
    for (int at = 0; at < outer.size(); at++) {
      values.add(
          either.column(Functions.call("coalesce", left.values().get(at), right.values().get(at))));
    }
    return new Unnested(either.over(both), values);
  }

  private Unnested union(LogicalPlan.Union union) {
    List<LogicalPlan> inputs = new ArrayList<>();
    List<List<Expression>> rows = new ArrayList<>();
    for (LogicalPlan plan : union.inputs()) {
      Unnested input = unnest(plan);
      rows.add(Plans.joined(reading(input).all(union.values().get(inputs.size())), input.values()));
      inputs.add(input.plan());
    }
    List<ColumnRef> values = outer.stream().map(ids::columnFor).toList();
    return new Unnested(
        new LogicalPlan.Union(inputs, Plans.joined(union.columns(), values), rows), values);
  }
}
