package dev.weir.planner.scope;

import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.ColumnIds;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.LogicalPlan.Aggregate;
import dev.weir.planner.logical.LogicalPlan.Extend;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Rewrite;
import dev.weir.planner.logical.Sharing;
import dev.weir.types.DataTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Writes each kind of subquery as an expression over the columns of a join or a few.
 *
 * @param guard true for the rows that reach the subquery
 */
public record Subqueries(Deferred deferred, Expression guard, ColumnIds ids) {
  private static final long LARGEST_INLINED = 1_000;

  public Expression scalar(LogicalPlan subquery, ColumnRef result) {
    LogicalPlan plan = subquery;
    Expression value = result;
    if (!Plans.outerColumns(plan).isEmpty() && hasOneRow(plan)) {
      // What is computed from the one row is computed after the join, where it sees a count of 0.
      while (plan instanceof LogicalPlan.Unary step
          && !(step instanceof Aggregate)
          && !(step instanceof Extend extend
              && (extend.isVolatile() || Expressions.size(value) > LARGEST_INLINED))) {
        value =
            step instanceof Extend extend
                ? Rewrite.replacing(extend.columns(), extend.values()).apply(value)
                : value;
        plan = step.input();
      }
    } else if (!hasOneRow(plan) && !hasAtMostOneRow(plan)) {
      ColumnRef count = ids.column("count(1)", DataTypes.LongType, false);
      ColumnRef only = ids.columnFor(result).asNullable();
      plan =
          new Aggregate(
              plan,
              List.of(),
              List.of(count, only),
              List.of(
                  count(Literal.of(1)),
                  new Aggregation(
                      AggregateCall.Function.MAX, List.of(result), false, result.type())));
      value = Aggregates.when(Functions.call("at most one", count), only);
    }
    List<ColumnRef> columns = Plans.columns(plan);
    deferred.add(
        new Deferred.Subquery(
            plan,
            hasOneRow(plan) ? JoinType.INNER : JoinType.LEFT_OUTER,
            Literal.TRUE,
            null,
            guard,
            ids),
        own(plan, columns));
    return Expressions.replaceColumns(
        value,
        column ->
            columns.stream().anyMatch(own -> own.index() == column.index())
                ? column.asNullable()
                : column);
  }

  /** A subquery may group by a column of the enclosing query, which it then passes on. */
  private static List<ColumnRef> own(LogicalPlan plan, List<ColumnRef> columns) {
    Set<Integer> outer = Plans.ids(Plans.outerColumns(plan));
    return columns.stream().filter(column -> !outer.contains(column.index())).toList();
  }

  private static Aggregation count(Expression value) {
    return new Aggregation(AggregateCall.Function.COUNT, List.of(value), false, DataTypes.LongType);
  }

  private static boolean hasOneRow(LogicalPlan plan) {
    return switch (plan) {
      case Aggregate aggregate -> aggregate.keys().isEmpty();
      case LogicalPlan.Range range -> range.start() == 0 && range.end() == 1 && range.step() > 0;
      case Extend _, LogicalPlan.Sort _ -> hasOneRow(plan.inputs().getFirst());
      default -> false;
    };
  }

  private static boolean hasAtMostOneRow(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Limit limit -> limit.limit() <= 1 || hasAtMostOneRow(limit.input());
      case Extend _, LogicalPlan.Sort _, LogicalPlan.Filter _, LogicalPlan.Shared _ ->
          hasAtMostOneRow(plan.inputs().getFirst());
      default -> hasOneRow(plan);
    };
  }

  public Expression exists(LogicalPlan plan) {
    boolean keepsEmptiness =
        switch (plan) {
          case Extend _, LogicalPlan.Sort _, LogicalPlan.Window _ -> true;
          case LogicalPlan.Shared shared -> !Plans.outerColumns(shared).isEmpty();
          case LogicalPlan.Limit limit -> limit.offset() == 0 && limit.limit() > 0;
          case Aggregate aggregate -> !aggregate.keys().isEmpty();
          default -> false;
        };
    if (keepsEmptiness) {
      return exists(plan.inputs().getFirst());
    }
    return matched(
        Plans.outerColumns(plan).isEmpty() ? new LogicalPlan.Limit(plan, 0, 1) : plan,
        Literal.TRUE);
  }

  private ColumnRef matched(LogicalPlan plan, Expression condition) {
    ColumnRef mark = ids.column("exists", DataTypes.BooleanType, false);
    deferred.add(
        new Deferred.Subquery(plan, JoinType.EXISTENCE, condition, mark, guard, ids),
        List.of(mark));
    return mark;
  }

  /**
   * Is true if a row is equal, and else null if one would be but for nulls.
   *
   * @param threeValued whether anything tells that null from false
   */
  public Expression in(
      List<Expression> given, LogicalPlan subquery, List<ColumnRef> columns, boolean threeValued) {
    List<Expression> values = given.stream().map(deferred::stable).toList();
    boolean ownNulls = threeValued && values.stream().anyMatch(Expression::nullable);
    boolean theirNulls = threeValued && columns.stream().anyMatch(Expression::nullable);
    LogicalPlan plan = ownNulls || theirNulls ? Sharing.mark(subquery, new Object()) : subquery;
    Expression found = matched(plan, Expressions.and(compare(values, columns, false)));
    List<Expression> maybe = new ArrayList<>();
    // A correlated subquery would be grouped once for each outer value.
    boolean summarised = values.size() == 1 && Plans.outerColumns(plan).isEmpty();
    if (summarised && (ownNulls || theirNulls)) {
      // It matters only whether there are rows, and whether one is null, so two rows say it all.
      Rewrite copy = Plans.renumbering(plan, ids);
      Extension computed = new Extension(ids);
      ColumnRef missing = computed.column(Conditions.anyNull(copy.columns(columns)));
      LogicalPlan kinds =
          new Aggregate(
              computed.over(Plans.mapAll(plan, copy)), List.of(missing), List.of(), List.of());
      maybe.add(matched(kinds, Expressions.or(List.of(missing, Conditions.anyNull(values)))));
    }
    if (!summarised && theirNulls) {
      Rewrite copy = Plans.renumbering(plan, ids);
      List<ColumnRef> theirs = copy.columns(columns);
      maybe.add(
          matched(
              new LogicalPlan.Filter(Plans.mapAll(plan, copy), Conditions.anyNull(theirs)),
              Expressions.and(compare(values, theirs, true))));
    }
    if (!summarised && ownNulls) {
      // With this as a key, only the rows that have a null are tried against every row.
      Rewrite copy = Plans.renumbering(plan, ids);
      Extension computed = new Extension(ids);
      Expression key =
          Functions.call("=", Conditions.anyNull(values), computed.column(Literal.TRUE));
      maybe.add(
          matched(
              computed.over(Plans.mapAll(plan, copy)),
              Expressions.and(
                  Plans.joined(List.of(key), compare(values, copy.columns(columns), true)))));
    }
    Expression unknown =
        Expressions.and(List.of(Expressions.or(maybe), new Literal(null, DataTypes.BooleanType)));
    return maybe.isEmpty() ? found : Expressions.or(List.of(found, unknown));
  }

  private static List<Expression> compare(
      List<Expression> values, List<ColumnRef> columns, boolean orUnknown) {
    List<Expression> tests = new ArrayList<>();
    for (Expression value : values) {
      Expression equal = Functions.call("=", value, columns.get(tests.size()));
      tests.add(
          orUnknown && equal.nullable() ? Functions.call("coalesce", equal, Literal.TRUE) : equal);
    }
    return tests;
  }
}
