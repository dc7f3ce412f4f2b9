package dev.weir.planner.estimation;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.Conditions;
import dev.weir.planner.logical.Inequality;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sides;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The share of rows, or of pairs of rows, that conditions keep. */
public final class Selectivity {
  /** For a condition of which nothing is known. */
  public static final double USUAL = 0.4;

  private static final double EQUAL = 0.05;
  private static final double RARE = 1e-6;
  private static final double PATTERN = 0.1;
  private static final double LEAST_UNMATCHED = 0.2;
  private static final int MOST_LOOKED_UP = 256;

  private Selectivity() {}

  /** The columns of one equality of a join. */
  public record Key(ColumnEstimate left, ColumnEstimate right) {}

  /** Returns what is left of a result after a filter. */
  static Estimate filtered(Estimate input, Expression condition) {
    Map<Integer, ColumnEstimate> narrowed = new HashMap<>();
    Estimate current =
        new Estimate(
            input.rows(),
            id -> narrowed.containsKey(id) ? narrowed.get(id) : input.columns().apply(id));
    double rows = input.rows();
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      double share = share(conjunct, current);
      rows *= share;
      Bound bound = Bound.of(conjunct);
      ColumnRef column = testedColumn(conjunct);
      if (column != null) {
        ColumnEstimate before = current.spread(column);
        boolean equal = conjunct instanceof Call call && call.is(Builtin.EQUAL);
        Bound range = bound != null && bound.appliesTo(before) ? bound : null;
        narrowed.put(
            column.index(),
            before.narrowed(
                equal ? 0 : share,
                range != null && !range.upper()
                    ? Math.max(before.least(), range.limit())
                    : before.least(),
                range != null && range.upper()
                    ? Math.min(before.greatest(), range.limit())
                    : before.greatest()));
      }
    }
    return current.reducedTo(Math.max(rows, Math.min(1, input.rows())));
  }

  /** Returns the column of a condition that only compares one with constants. */
  private static @Nullable ColumnRef testedColumn(Expression condition) {
    if (!(condition instanceof Call call && call.function() instanceof Builtin operator)) {
      return null;
    }
    if (operator == Builtin.OR) {
      ColumnRef first = testedColumn(call.argument(0));
      return first != null
              && call.arguments().stream()
                  .skip(1)
                  .allMatch(branch -> first.equals(testedColumn(branch)))
          ? first
          : null;
    }
    boolean compares = operator.isComparison() || operator == Builtin.IN;
    int constant = compares && call.argument(0) instanceof Literal ? 0 : 1;
    return compares
            && call.argument(constant) instanceof Literal
            && call.argument(1 - constant) instanceof ColumnRef column
        ? column
        : null;
  }

  private static double share(Expression condition, Estimate input) {
    if (!(condition instanceof Call call) || call.arguments().isEmpty()) {
      return USUAL;
    }
    Bound bound = Bound.of(call);
    if (bound != null) {
      return bound.share(input.spread(bound.value()));
    }
    return switch (call.function()) {
      case Builtin.AND -> filtered(input, call).rows() / Math.max(input.rows(), 1);
      case Builtin.OR ->
          1
              - call.arguments().stream()
                  .mapToDouble(part -> 1 - share(part, input))
                  .reduce(1, (a, b) -> a * b);
      case Builtin.NOT -> 1 - share(call.argument(0), input);
      case Builtin.IS_NULL -> input.spread(call.argument(0)).nullShare();
      case Builtin.IS_NOT_NULL -> 1 - input.spread(call.argument(0)).nullShare();
      case Builtin.EQUAL, Builtin.NULL_SAFE_EQUAL -> equal(call, input);
      case Builtin.NOT_EQUAL -> 1 - equal(call, input);
      case Builtin.IN ->
          among(
              call.arguments().subList(1, call.arguments().size()), input.spread(call.argument(0)));
      case Builtin.LIKE, Builtin.CONTAINS, Builtin.STARTS_WITH, Builtin.ENDS_WITH -> PATTERN;
      case Builtin.FAILS -> RARE;
      default -> USUAL;
    };
  }

  private static double equal(Call call, Estimate input) {
    int constant = call.argument(0) instanceof Literal ? 0 : 1;
    ColumnEstimate other = input.spread(call.argument(1 - constant));
    return call.argument(constant) instanceof Literal
        ? among(List.of(call.argument(constant)), other)
        : Math.min(oneValue(other), oneValue(input.spread(call.argument(constant))));
  }

  private static double among(List<Expression> constants, ColumnEstimate spread) {
    if (spread.frequent().isEmpty() || constants.size() > MOST_LOOKED_UP) {
      return Math.min(1, constants.size() * oneValue(spread));
    }
    double share = 0;
    for (Expression constant : Set.copyOf(constants)) {
      share +=
          constant instanceof Literal literal && literal.value() != null
              ? spread.shareOf(literal.value())
              : oneValue(spread);
    }
    return Math.min(1, share);
  }

  private static double oneValue(ColumnEstimate spread) {
    return Math.max(
        1 / spread.values(), spread.basis() == ColumnEstimate.Basis.GUESSED ? EQUAL : 0);
  }

  /** Returns the share of all pairs of rows whose keys are equal. */
  public static double ofKeys(List<Key> keys) {
    double share = 1;
    List<Key> rest = new ArrayList<>(keys);
    while (!rest.isEmpty()) {
      Key first = rest.getFirst();
      Predicate<Key> sameTables =
          key ->
              key.left().source() == first.left().source()
                  && key.right().source() == first.right().source();
      double product = 1;
      double most = 1;
      for (Key key : rest) {
        double values = sameTables.test(key) ? key.left().valuesWith(key.right()) : 1;
        product *= values;
        most = Math.max(most, values);
      }
      // Several columns of the same two tables are one key, and no more varied than its table.
      share /=
          Math.clamp(
              Math.min(first.left().sourceRows(), first.right().sourceRows()), most, product);
      rest.removeIf(sameTables);
    }
    return share;
  }

  /** Returns the share of all pairs of rows that a join's condition keeps. */
  static double ofPairs(
      Expression condition, Estimate left, Estimate right, Set<Integer> rightIds) {
    List<Key> keys = new ArrayList<>();
    double share = 1;
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      if (Conditions.mayBeKey(conjunct) && conjunct instanceof Call call) {
        int second = Plans.readsAny(call.argument(1), rightIds) ? 1 : 0;
        keys.add(
            new Key(left.spread(call.argument(1 - second)), right.spread(call.argument(second))));
      } else {
        share *=
            conjunct instanceof Call call && (call.is(Builtin.NOT_EQUAL) || call.is(Builtin.NOT))
                ? 1
                : USUAL;
      }
    }
    share *= ofKeys(keys);
    return findsFew(Expressions.conjuncts(condition))
        ? Math.min(share, 1 / Math.max(1, Math.min(left.rows(), right.rows())))
        : share;
  }

  /**
   * Returns whether some conditions of a join look up an interval or one of several keys. Like a
   * foreign key, such a join is taken to give no more rows than its larger side has.
   */
  public static boolean findsFew(List<Expression> conditions) {
    int bounds = 0;
    for (Expression condition : conditions) {
      List<Expression> branches = Sides.disjuncts(condition);
      if (branches.size() > 1
          && branches.stream()
              .allMatch(branch ->
                  Expressions.conjuncts(branch).stream().anyMatch(Conditions::isEquality))) {
        return true;
      }
      bounds += branches.stream().anyMatch(Selectivity::comparesColumns) ? 1 : 0;
    }
    return bounds > 1;
  }

  private static boolean comparesColumns(Expression condition) {
    List<Inequality> found = Inequality.of(condition);
    return found.size() == 1
        && Plans.readsColumns(found.getFirst().lesser())
        && Plans.readsColumns(found.getFirst().greater());
  }

  /** Returns the share of left rows that a semi or anti join keeps, given each one's matches. */
  static double ofMatches(JoinType type, double matches) {
    double matched = Math.min(1, matches);
    return type == JoinType.LEFT_SEMI ? matched : Math.max(1 - matched, LEAST_UNMATCHED);
  }

  /** A comparison of a value with a constant that is above it, or below. */
  private record Bound(Expression value, boolean upper, double limit) {
    static @Nullable Bound of(Expression condition) {
      if (!(condition instanceof Call call)
          || !(call.function() instanceof Builtin operator && operator.isInequality())) {
        return null;
      }
      int constant = call.argument(0) instanceof Literal ? 0 : 1;
      if (!(call.argument(constant) instanceof Literal literal)) {
        return null;
      }
      boolean upper = (call.is(Builtin.LESS) || call.is(Builtin.LESS_OR_EQUAL)) == (constant == 1);
      double excluded =
          call.is(Builtin.LESS_OR_EQUAL) || call.is(Builtin.GREATER_OR_EQUAL)
              ? 0
              : ColumnEstimate.step(literal.type());
      return new Bound(
          call.argument(1 - constant), upper, number(literal) + (upper ? -excluded : excluded));
    }

    private static double number(Literal literal) {
      return switch (literal.value()) {
        case Number number -> number.doubleValue();
        case LocalDate date -> (double) date.toEpochDay();
        case Instant time -> time.getEpochSecond() * 1e6;
        case LocalDateTime time -> time.toEpochSecond(ZoneOffset.UTC) * 1e6;
        case null, default -> Double.NaN;
      };
    }

    boolean appliesTo(ColumnEstimate spread) {
      return Double.isFinite(limit) && Double.isFinite(spread.greatest() - spread.least());
    }

    double share(ColumnEstimate spread) {
      double span = spread.greatest() - spread.least();
      if (!appliesTo(spread) || span <= 0) {
        return USUAL;
      }
      double gap = span / spread.values();
      double kept = upper ? limit - spread.least() : spread.greatest() - limit;
      return Math.clamp((kept + gap) / (span + gap), 0, 1);
    }
  }
}
