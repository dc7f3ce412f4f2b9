package dev.weir.planner.lowering;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.estimation.Estimates;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sides;
import dev.weir.planner.physical.Operation;
import dev.weir.planner.physical.Partitioning;
import dev.weir.planner.physical.PlanNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a join on an OR, such as {@code a.email = b.email OR a.phone = b.phone}, to one join for
 * each alternative, so that each has keys or ranges of its own. Inputs are computed once.
 *
 * <p>The pairs are the union of inner joins, each of which leaves out those of the alternatives
 * before it. Whether a row has any match comes from a chain of existence joins.
 */
final class DisjunctiveJoin {
  /** Each alternative tests those before it, so the plan grows as the square of their number. */
  private static final int MOST_ALTERNATIVES = 32;

  /**
   * Testing each row against this many others costs less than storing it and joining it several
   * times.
   */
  private static final int FEW_PAIRS_PER_ROW = 32;

  private final LogicalPlan.Join join;
  private final List<Expression> conjuncts;

  /** Which of the conjuncts is the OR. */
  private final int position;

  private final List<Expression> alternatives;
  private final Nodes nodes;
  private final long threshold;

  private DisjunctiveJoin(
      LogicalPlan.Join join,
      int position,
      List<Expression> alternatives,
      Nodes nodes,
      long threshold) {
    this.join = join;
    this.position = position;
    this.nodes = nodes;
    this.threshold = threshold;
    conjuncts = Expressions.conjuncts(join.condition());
    this.alternatives = alternatives;
  }

  /** Returns null unless the join has such a condition, and would test many pairs as it is. */
  static @Nullable DisjunctiveJoin of(
      LogicalPlan.Join join, Lowered left, Lowered right, Nodes nodes, long threshold) {
    if (Expressions.isVolatile(join.condition())) {
      return null;
    }
    Sides sides = new Sides(Set.copyOf(right.ids()));
    List<Expression> conjuncts = Expressions.conjuncts(join.condition());
    for (int at = 0; at < conjuncts.size(); at++) {
      List<Expression> alternatives = alternatives(conjuncts.get(at), sides);
      if (isWorthSplitting(alternatives, conjuncts, sides)) {
        return testsManyPairs(join, left, right, sides)
            ? new DisjunctiveJoin(join, at, alternatives, nodes, threshold)
            : null;
      }
    }
    return null;
  }

  /**
   * Returns an OR's alternatives. One with no key of its own, {@code p AND (q OR r)}, counts as
   * {@code p AND q} and {@code p AND r}.
   */
  private static List<Expression> alternatives(Expression condition, Sides sides) {
    List<Expression> written = Sides.disjuncts(condition);
    if (written.size() < 2 || written.size() > MOST_ALTERNATIVES) {
      return written;
    }
    List<Expression> all = new ArrayList<>();
    for (Expression alternative : written) {
      List<Expression> parts = Expressions.conjuncts(alternative);
      int inner =
          IntStream.range(0, parts.size())
              .filter(
                  at -> Sides.disjuncts(parts.get(at)).size() > 1 && sides.readsBoth(parts.get(at)))
              .findFirst()
              .orElse(-1);
      if (inner < 0 || hasKey(alternative, sides) || !new RangeConditions(parts, sides).isEmpty()) {
        all.add(alternative);
        continue;
      }
      for (Expression choice : Sides.disjuncts(parts.get(inner))) {
        List<Expression> own = new ArrayList<>(parts);
        own.set(inner, choice);
        all.add(Expressions.and(own));
      }
    }
    return all;
  }

  /**
   * No alternative may be a nested loop. Unless one has a key, a range in the whole condition
   * serves as well as they would.
   */
  private static boolean isWorthSplitting(
      List<Expression> alternatives, List<Expression> conjuncts, Sides sides) {
    if (alternatives.size() < 2 || alternatives.size() > MOST_ALTERNATIVES) {
      return false;
    }
    boolean anyKey = false;
    boolean anyRange = false;
    for (Expression alternative : alternatives) {
      List<Expression> parts = Expressions.conjuncts(alternative);
      if (hasKey(alternative, sides)) {
        anyKey = true;
      } else if (!new RangeConditions(parts, sides).isEmpty()) {
        anyRange = true;
      } else if (parts.stream()
          .anyMatch(part -> sides.readsBoth(part) || !Expressions.isHarmless(part))) {
        return false;
      }
    }
    return anyKey
        || (anyRange
            && !new RangeConditions(conjuncts, sides).hasBothEnds()
            && new RangeConditions(List.of(Expressions.or(alternatives)), sides).isEmpty());
  }

  private static boolean hasKey(Expression condition, Sides sides) {
    return !Equalities.of(condition, sides.rightIds()).keys().isEmpty();
  }

  /** With no keys, a low estimate is not trusted: a wrong one would cost the square. */
  private static boolean testsManyPairs(
      LogicalPlan.Join join, Lowered left, Lowered right, Sides sides) {
    List<Expression> equalities =
        Expressions.conjuncts(join.condition()).stream()
            .filter(test -> hasKey(test, sides))
            .toList();
    if (equalities.isEmpty()) {
      return !isSurelyFew(left.node()) && !isSurelyFew(right.node());
    }
    long pairs =
        new Estimates()
            .rows(
                new LogicalPlan.Join(
                    join.left(), join.right(), JoinType.INNER, Expressions.and(equalities)));
    return pairs > FEW_PAIRS_PER_ROW * ((double) left.rows() + (double) right.rows());
  }

  private static boolean isSurelyFew(PlanNode node) {
    return switch (node.operation()) {
      case Operation.Source _ -> node.estimatedRows() <= FEW_PAIRS_PER_ROW;
      case Operation.Aggregate total when total.keys().isEmpty() -> true;
      case Operation.Limit limit when limit.limit() <= FEW_PAIRS_PER_ROW -> true;
      case Operation.Sort sort when sort.limit() <= FEW_PAIRS_PER_ROW -> true;
      case Operation.Filter _, Operation.Project _, Operation.Blocking _ ->
          isSurelyFew(node.inputs().getFirst());
      default -> false;
    };
  }

  Lowered lower(Lowered leftInput, Lowered rightInput, Set<Integer> wanted) {
    Set<Integer> carried = Plans.addIds(conjuncts, new HashSet<>(wanted));
    Lowered left = shared(leftInput, carried);
    Lowered right = shared(rightInput, carried);
    JoinType type = join.type();
    if (!Plans.givesRight(type)) {
      Marked marked = mark(left, right, carried);
      List<ColumnRef> columns = left.columns(wanted);
      return type == JoinType.EXISTENCE
          ? nodes.project(
              marked.rows,
              Plans.joined(columns, Plans.made(join)),
              Plans.joined(columns, List.of(marked.matched)))
          : nodes.project(where(marked, type == JoinType.LEFT_SEMI), columns, columns);
    }
    List<Lowered> parts = new ArrayList<>();
    for (int at = 0; at < alternatives.size(); at++) {
      parts.add(pairs(branch(at, true), left, right, wanted));
    }
    if (Plans.padsRight(type)) {
      parts.add(where(mark(left, right, carried), false));
    }
    if (Plans.padsLeft(type)) {
      parts.add(where(mark(right, left, carried), false));
    }
    List<ColumnRef> columns = Plans.joined(left.columns(wanted), right.columns(wanted));
    return nodes.union(
        parts.stream().map(part -> padded(part, columns)).toList(),
        columns,
        parts.stream().mapToLong(Lowered::rows).max().orElseThrow());
  }

  private Lowered shared(Lowered input, Set<Integer> carried) {
    Lowered rows = nodes.prepare(input, carried, List.of()).input();
    nodes.share(rows.node());
    return rows;
  }

  /**
   * Returns the condition with one alternative in place of the OR. An alternative that can fail is
   * always guarded by those before it.
   */
  private List<Expression> branch(int alternative, boolean excludesEarlier) {
    Expression own = alternatives.get(alternative);
    List<Expression> tests = new ArrayList<>(conjuncts.subList(0, position));
    if (excludesEarlier || Expressions.mayFail(own)) {
      alternatives
          .subList(0, alternative)
          .forEach(
              earlier -> tests.add(Plans.held(Functions.call(Builtin.NOT, Sides.isTrue(earlier)))));
    }
    tests.addAll(Expressions.conjuncts(own));
    tests.addAll(conjuncts.subList(position + 1, conjuncts.size()));
    return tests;
  }

  private Lowered pairs(List<Expression> tests, Lowered left, Lowered right, Set<Integer> wanted) {
    Sides sides = new Sides(Set.copyOf(right.ids()));
    Lowered lefts = filtered(left, take(tests, sides, true));
    Lowered rights = filtered(right, take(tests, sides, false));
    return joined(lefts, rights, tests, null, wanted);
  }

  /** Removes and returns the conditions that can filter one side. */
  private static List<Expression> take(List<Expression> tests, Sides sides, boolean isLeft) {
    List<Expression> filters = sides.filters(tests, isLeft);
    tests.removeIf(Set.copyOf(filters)::contains);
    return filters;
  }

  /** Every row of one side, and the condition that it has a match. */
  private record Marked(Lowered rows, Expression matched) {}

  private Marked mark(Lowered own, Lowered other, Set<Integer> carried) {
    Sides sides = new Sides(Set.copyOf(other.ids()));
    Set<Integer> kept = new HashSet<>(carried);
    List<Expression> ways = new ArrayList<>();
    Lowered rows = own;
    for (int at = 0; at < alternatives.size(); at++) {
      List<Expression> tests = branch(at, false);
      Lowered others = filtered(other, take(tests, sides, false));
      List<Expression> ownTests = take(tests, sides, true);
      if (tests.stream().anyMatch(Expressions::mayFail)) {
        tests.addAll(0, ownTests);
      }
      ColumnRef mark = nodes.newFlag("exists");
      rows = joined(rows, others, tests, mark, kept);
      kept.add(mark.index());
      ways.add(Expressions.and(Plans.joined(ownTests, List.of(mark))));
    }
    return new Marked(rows, Sides.isTrue(Expressions.or(ways)));
  }

  /** Returns an existence join if there is a mark, and else an inner join. */
  private Lowered joined(
      Lowered left,
      Lowered right,
      List<Expression> tests,
      @Nullable ColumnRef mark,
      Set<Integer> wanted) {
    LogicalPlan.Join branch =
        new LogicalPlan.Join(
            join.left(),
            join.right(),
            mark == null ? JoinType.INNER : JoinType.EXISTENCE,
            Expressions.and(tests),
            mark);
    long rows = mark == null ? Math.max(left.rows(), right.rows()) : left.rows();
    return new JoinLowering(branch, Set.copyOf(right.ids()), rows, null)
        .lowerWhole(left, right, wanted, nodes, threshold);
  }

  private Lowered where(Marked marked, boolean matched) {
    return filtered(
        marked.rows,
        List.of(matched ? marked.matched : Functions.call(Builtin.NOT, marked.matched)));
  }

  private Lowered filtered(Lowered input, List<Expression> tests) {
    return tests.isEmpty()
        ? input
        : nodes.above(
            input,
            new Operation.Filter(input.bind(Expressions.and(tests))),
            input.rows(),
            Partitioning.UNKNOWN,
            List.of());
  }

  /** Gives some columns, with nulls for those that the rows lack. */
  private PlanNode padded(Lowered rows, List<ColumnRef> columns) {
    return nodes
        .project(
            rows,
            columns,
            columns.stream()
                .<Expression>map(
                    column -> rows.has(column) ? column : new Literal(null, column.type()))
                .toList())
        .node();
  }
}
