package dev.weir.planner.lowering;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.logic.Control;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.relation.JoinInequality;
import dev.weir.planner.estimation.ColumnEstimate;
import dev.weir.planner.estimation.Estimate;
import dev.weir.planner.estimation.Selectivity;
import dev.weir.planner.logical.Inequality;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sides;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The inequalities between its two sides that a join's condition implies, and that its table is to
 * be searched by. The condition is still tested on the pairs that the search finds.
 *
 * <p>An operand is computed for every row of its side, so one that can fail is null where it would.
 * Such a row is unbounded: it is a candidate for any other, and the condition raises its error only
 * if the pair gets that far.
 */
final class RangeConditions {
  /** Choosing takes the square of the number of candidates. */
  private static final int MOST_CANDIDATES = 16;

  private static final ScalarFunction GREATEST =
      Differences.function("greatest", Literal.of(0), Literal.of(1));
  private static final ScalarFunction LEAST =
      Differences.function("least", Literal.of(0), Literal.of(1));

  /** One side's value, and the condition under which the inequality says nothing about its row. */
  private record Operand(Expression value, Expression unbounded) {
    Operand orUnbounded(List<Expression> conditions) {
      return new Operand(value, Expressions.or(Plans.joined(List.of(unbounded), conditions)));
    }

    /** Returns what must become columns. */
    List<Expression> values() {
      return unbounded.equals(Literal.FALSE)
          ? List.of(value)
          : List.of(value, Sides.isTrue(unbounded));
    }

    JoinInequality.Operand bind(Iterator<Integer> positions) {
      return new JoinInequality.Operand(
          positions.next(),
          unbounded.equals(Literal.FALSE) ? JoinInequality.Operand.NEVER : positions.next());
    }
  }

  private record Bound(Operand left, Operand right, boolean leftIsLess, boolean strict) {
    Operand of(boolean isLeft) {
      return isLeft ? left : right;
    }
  }

  private final List<Expression> conjuncts;
  private final Sides sides;
  private final List<Bound> chosen;

  /** Finds out only which kinds of bound there are. */
  RangeConditions(List<Expression> conjuncts, Sides sides) {
    this(conjuncts, sides, () -> new Estimate(1, _ -> null));
  }

  /** Takes too what estimates the columns of both sides, to choose among several ranges. */
  RangeConditions(List<Expression> conjuncts, Sides sides, Supplier<Estimate> columns) {
    this.conjuncts = conjuncts;
    this.sides = sides;
    chosen =
        choose(
            conjuncts.stream()
                .filter(test -> !Expressions.isVolatile(test))
                .flatMap(this::bounds)
                .limit(MOST_CANDIDATES)
                .toList(),
            columns);
  }

  boolean isEmpty() {
    return chosen.isEmpty();
  }

  /** Returns whether the search is limited from above and from below. */
  boolean hasBothEnds() {
    return chosen.size() == 2 && chosen.getFirst().leftIsLess != chosen.getLast().leftIsLess;
  }

  /** Returns the values that one side must have as columns. */
  List<Expression> values(boolean isLeft) {
    return chosen.stream().flatMap(bound -> bound.of(isLeft).values().stream()).toList();
  }

  /** Returns the inequalities, given where each side has its {@link #values}. */
  List<JoinInequality> bind(List<Integer> leftPositions, List<Integer> rightPositions) {
    Iterator<Integer> left = leftPositions.iterator();
    Iterator<Integer> right = rightPositions.iterator();
    List<JoinInequality> inequalities = new ArrayList<>();
    for (Bound bound : chosen) {
      inequalities.add(
          new JoinInequality(
              bound.left.bind(left), bound.right.bind(right), bound.leftIsLess, bound.strict));
    }
    return inequalities;
  }

  private Stream<Bound> bounds(Expression condition) {
    if (condition instanceof Call call && call.is(Builtin.AND)) {
      return call.arguments().stream().flatMap(this::bounds);
    }
    if (condition instanceof Call call && call.is(Builtin.OR)) {
      return boundsOfAny(call.arguments());
    }
    return Inequality.of(condition).stream().flatMap(this::bounds);
  }

  /**
   * Takes {@code t < valid_to OR valid_to IS NULL}: the alternatives that read one side make its
   * rows unbounded.
   */
  private Stream<Bound> boundsOfAny(List<Expression> alternatives) {
    List<Expression> rest = new ArrayList<>(alternatives);
    List<Expression> onLeft = sides.filters(rest, true);
    rest.removeIf(Set.copyOf(onLeft)::contains);
    List<Expression> onRight = sides.filters(rest, false);
    rest.removeIf(Set.copyOf(onRight)::contains);
    return rest.size() != 1
        ? Stream.empty()
        : bounds(rest.getFirst())
            .map(bound ->
                new Bound(
                    bound.left.orUnbounded(onLeft),
                    bound.right.orUnbounded(onRight),
                    bound.leftIsLess,
                    bound.strict));
  }

  private Stream<Bound> bounds(Inequality inequality) {
    List<Bound> found = new ArrayList<>();
    for (Operand lesser : operands(inequality.lesser(), GREATEST)) {
      for (Operand greater : operands(inequality.greater(), LEAST)) {
        if (sides.areOpposite(lesser.value, greater.value)) {
          boolean leftIsLess = sides.isOn(lesser.value, true);
          found.add(
              new Bound(
                  harmless(leftIsLess ? lesser : greater, true),
                  harmless(leftIsLess ? greater : lesser, false),
                  leftIsLess,
                  inequality.strict()));
        }
      }
    }
    return found.isEmpty()
        ? new Differences(sides).solve(inequality).stream().flatMap(this::bounds)
        : found.stream();
  }

  /**
   * Takes {@code greatest(a.start, b.start)} for each of its arguments, which it ignores where they
   * are null.
   */
  private List<Operand> operands(Expression value, ScalarFunction extreme) {
    if (value instanceof Call call
        && call.function().equals(extreme)
        && sides.readsBoth(call)
        && call.arguments().size() <= MOST_CANDIDATES) {
      return call.arguments().stream()
          .map(each ->
              new Operand(
                  each,
                  each.nullable()
                      ? Functions.call(Builtin.IS_NULL, Control.orNull(each))
                      : Literal.FALSE))
          .toList();
    }
    return List.of(operand(value));
  }

  /**
   * Takes {@code coalesce(valid_to, t)} for its first argument, and as unbounded where that is
   * null.
   */
  private Operand operand(Expression value) {
    if (value instanceof Call call
        && call.is(Builtin.COALESCE)
        && sides.readsBoth(call)
        && Expressions.isHarmless(call.argument(0))) {
      return new Operand(call.argument(0), Functions.call(Builtin.IS_NULL, call.argument(0)));
    }
    return new Operand(value, Literal.FALSE);
  }

  /** A row that fails its side's own conditions matches nothing, so it need not be unbounded. */
  private Operand harmless(Operand operand, boolean isLeft) {
    if (!Expressions.mayFail(operand.value)) {
      return operand;
    }
    List<Expression> guards = sides.filters(conjuncts, isLeft);
    return new Operand(
            Aggregates.when(Expressions.and(guards), Control.orNull(operand.value)),
            operand.unbounded)
        .orUnbounded(
            List.of(Expressions.and(Plans.joined(guards, List.of(Control.fails(operand.value))))));
  }

  /** Returns the two that look most like the ends of one range, or all if there are no more. */
  private static List<Bound> choose(List<Bound> bounds, Supplier<Estimate> columns) {
    if (bounds.size() <= 2) {
      return bounds;
    }
    Estimate known = columns.get();
    List<Bound> best = bounds;
    double bestScore = -1;
    for (int first = 0; first < bounds.size(); first++) {
      for (int second = first + 1; second < bounds.size(); second++) {
        List<Bound> pair = List.of(bounds.get(first), bounds.get(second));
        double score = score(pair.getFirst(), pair.getLast()) + 1 - width(pair, known);
        if (score > bestScore) {
          bestScore = score;
          best = pair;
        }
      }
    }
    return best;
  }

  /**
   * Returns about what share of its values a range spans, from how far apart each bound's operands
   * are on average.
   */
  private static double width(List<Bound> ends, Estimate known) {
    double width = 0;
    double span = 0;
    for (Bound end : ends) {
      ColumnEstimate lesser = known.spread(end.of(end.leftIsLess).value);
      ColumnEstimate greater = known.spread(end.of(!end.leftIsLess).value);
      width += (greater.least() + greater.greatest() - lesser.least() - lesser.greatest()) / 2;
      span =
          Math.max(
              span,
              Math.max(greater.greatest() - greater.least(), lesser.greatest() - lesser.least()));
    }
    return Double.isFinite(width / span) ? Math.min(1, Math.abs(width / span)) : Selectivity.USUAL;
  }

  /**
   * The ends of a range point in opposite directions, and those of a band or a BETWEEN limit the
   * same value. Failing that, a comparison of namesakes such as {@code a.id < b.id} is the least
   * likely to be selective.
   */
  private static int score(Bound first, Bound second) {
    boolean sameValue =
        Stream.of(true, false)
            .anyMatch(isLeft ->
                Expressions.columns(first.of(isLeft).value)
                    .equals(Expressions.columns(second.of(isLeft).value)));
    long unlike =
        Stream.of(first, second)
            .filter(bound -> !bound.left.value.sql().equals(bound.right.value.sql()))
            .count();
    return (first.leftIsLess != second.leftIsLess ? 8 : 0) + (sameValue ? 4 : 0) + (int) unlike;
  }
}
