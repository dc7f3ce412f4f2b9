package dev.weir.planner.estimation;

import dev.weir.core.Planning;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.types.DataType;
import dev.weir.vectors.NestedValue;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Estimates the operations of one plan, each once. */
public final class Estimates {

  private static final int USUAL_MEMBERS = 4;

  private final IdentityHashMap<LogicalPlan, Estimate> known = new IdentityHashMap<>();

  public long rows(LogicalPlan plan) {
    return (long) Math.ceil(of(plan).rows());
  }

  public Estimate of(LogicalPlan plan) {
    Planning.step();
    Estimate estimate = known.get(plan);
    if (estimate == null) {
      estimate = estimate(plan);
      known.put(plan, estimate);
    }
    return estimate;
  }

  private Estimate estimate(LogicalPlan plan) {
    return switch (plan) {
      case LogicalPlan.Scan scan -> scan(scan);
      case LogicalPlan.SharedScan scan -> {
        Estimate shared = of(scan.shared().input());
        yield new Estimate(
            shared.rows(),
            byPosition(
                scan.columns(), at -> shared.spread(scan.shared().columns().get(at)), _ -> null));
      }
      case LogicalPlan.Range range -> range(range);
      case LogicalPlan.Filter filter ->
          Selectivity.filtered(of(filter.input()), filter.condition());
      case LogicalPlan.Extend extend -> {
        Estimate input = of(extend.input());
        yield new Estimate(
            input.rows(),
            byPosition(
                extend.columns(), at -> input.spread(extend.values().get(at)), input.columns()));
      }
      case LogicalPlan.Generate generate ->
          of(generate.input())
              .times(
                  generate.value() instanceof Literal(NestedValue constant, DataType _)
                      ? Math.max(1, constant.members().size())
                      : USUAL_MEMBERS);
      case LogicalPlan.Expand expand ->
          of(expand.input()).withRows(of(expand.input()).rows() * expand.variants().size());
      case LogicalPlan.Aggregate aggregate -> aggregate(aggregate);
      case LogicalPlan.Sort sort -> first(of(sort.input()), 0, sort.limit());
      case LogicalPlan.Limit limit -> first(of(limit.input()), limit.offset(), limit.limit());
      case LogicalPlan.Unary other -> of(other.input());
      case LogicalPlan.Join join -> join(join);
      case LogicalPlan.Union union -> union(union);
      case LogicalPlan.Recursive recursive -> of(recursive.anchor());
    };
  }

  /** Takes the values of the largest input for those of all. */
  private Estimate union(LogicalPlan.Union union) {
    double rows = 0;
    int largest = 0;
    for (int at = 0; at < union.inputs().size(); at++) {
      double own = of(union.inputs().get(at)).rows();
      rows += own;
      largest = own > of(union.inputs().get(largest)).rows() ? at : largest;
    }
    Estimate input = of(union.inputs().get(largest));
    List<Expression> values = union.values().get(largest);
    return new Estimate(
        rows,
        byPosition(
            union.columns(),
            at ->
                values.get(at) instanceof Literal
                    ? mostVaried(union, at)
                    : input.spread(values.get(at)),
            _ -> null));
  }

  /** A constant in one input says nothing of the others. */
  private ColumnEstimate mostVaried(LogicalPlan.Union union, int column) {
    ColumnEstimate most = ColumnEstimate.atMost(union.inputs().size(), 0, union.inputs().size());
    for (int at = 0; at < union.inputs().size(); at++) {
      ColumnEstimate own = of(union.inputs().get(at)).spread(union.values().get(at).get(column));
      most = own.values() > most.values() ? own : most;
    }
    return most;
  }

  private static Estimate first(Estimate input, long offset, long limit) {
    return input.reducedTo(Math.min(input.rows() - (double) offset, (double) limit));
  }

  /** Works out a column's spread when it is first asked for, as most never are. */
  private static IntFunction<@Nullable ColumnEstimate> byPosition(
      List<ColumnRef> columns,
      IntFunction<ColumnEstimate> spread,
      IntFunction<@Nullable ColumnEstimate> others) {
    Map<Integer, Integer> positions = new HashMap<>();
    for (int at = 0; at < columns.size(); at++) {
      positions.put(columns.get(at).index(), at);
    }
    Map<Integer, ColumnEstimate> found = new HashMap<>();
    return id -> {
      Integer position = positions.get(id);
      return position == null ? others.apply(id) : found.computeIfAbsent(position, spread::apply);
    };
  }

  private static Estimate scan(LogicalPlan.Scan scan) {
    double rows = (double) scan.table().estimatedRows();
    List<ColumnRef> columns = scan.columns();
    return new Estimate(
        rows,
        byPosition(
            columns,
            at ->
                ColumnEstimate.of(
                    scan.table().statistics(at),
                    columns.get(at).type(),
                    columns.getFirst().index(),
                    rows),
            _ -> null));
  }

  private static Estimate range(LogicalPlan.Range range) {
    long span = range.end() - range.start();
    boolean overflowed = (span < 0) != (range.end() < range.start());
    double rows =
        Math.max(
            0,
            Math.ceil(
                (overflowed ? (double) range.end() - range.start() : (double) span)
                    / range.step()));
    int id = range.column().index();
    ColumnEstimate spread =
        new ColumnEstimate(
            Math.max(rows, 1),
            ColumnEstimate.Basis.COUNTED,
            0,
            (double) Math.min(range.start(), range.end()),
            (double) Math.max(range.start(), range.end()),
            id,
            rows,
            rows,
            Map.of());
    return new Estimate(rows, asked -> asked == id ? spread : null);
  }

  private Estimate aggregate(LogicalPlan.Aggregate aggregate) {
    Estimate input = of(aggregate.input());
    return input.reducedTo(input.groups(aggregate.keys()));
  }

  private Estimate join(LogicalPlan.Join join) {
    Estimate left = of(join.left());
    Estimate right = of(join.right());
    double matches = matches(join);
    double inner = left.rows() * matches;
    double rows =
        switch (join.type()) {
          case INNER -> Math.max(inner, Math.min(1, left.rows() * right.rows()));
          case LEFT_OUTER -> Math.max(inner, left.rows());
          case RIGHT_OUTER -> Math.max(inner, right.rows());
          case FULL_OUTER -> Math.max(inner, Math.max(left.rows(), right.rows()));
          case LEFT_SEMI, LEFT_ANTI -> left.rows() * Selectivity.ofMatches(join.type(), matches);
          case EXISTENCE -> left.rows();
        };
    Estimate lefts = Plans.padsLeft(join.type()) ? padded(left, inner, rows) : left;
    Estimate rights = Plans.padsRight(join.type()) ? padded(right, inner, rows) : right;
    IntFunction<@Nullable ColumnEstimate> either =
        id -> {
          ColumnEstimate spread = lefts.columns().apply(id);
          return spread == null ? rights.columns().apply(id) : spread;
        };
    Map<Integer, Integer> partners =
        join.type() == JoinType.INNER || join.type() == JoinType.LEFT_SEMI
            ? partners(join.condition())
            : Map.of();
    return new Estimate(
        rows,
        id -> {
          ColumnEstimate spread = either.apply(id);
          if (spread == null) {
            return null;
          }
          Integer partner = partners.get(id);
          ColumnEstimate other = partner == null ? null : either.apply(partner);
          return other == null
              ? spread.within(rows)
              : spread.within(
                  Math.min(rows, spread.reach() * Math.min(1, other.present() / spread.present())));
        });
  }

  private static Estimate padded(Estimate side, double matched, double rows) {
    double share = Selectivity.ofMatches(JoinType.LEFT_ANTI, matched / Math.max(rows, 1));
    return side.changing(side.rows(), spread -> spread.padded(share));
  }

  /** Returns, by its id, the column that each must equal. */
  private static Map<Integer, Integer> partners(Expression condition) {
    Map<Integer, Integer> partners = new HashMap<>();
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      Conditions.Equality key = Conditions.equality(conjunct);
      if (key != null) {
        partners.put(key.first().index(), key.second().index());
        partners.put(key.second().index(), key.first().index());
      }
    }
    return partners;
  }

  private double matches(LogicalPlan.Join join) {
    Estimate right = of(join.right());
    return right.rows()
        * Selectivity.ofPairs(
            join.condition(), of(join.left()), right, Plans.columnIds(join.right()));
  }

  /** Returns how many rows a join gives for each of its left rows. */
  public double keptShare(LogicalPlan.Join join) {
    return join.type() == JoinType.LEFT_OUTER
        ? Math.max(1, matches(join))
        : Selectivity.ofMatches(join.type(), matches(join));
  }

  /** Returns the share of a plan's rows that a condition keeps. */
  public double keptShare(LogicalPlan input, Expression condition) {
    return Selectivity.filtered(of(input), condition).rows() / Math.max(1, of(input).rows());
  }
}
