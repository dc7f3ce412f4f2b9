package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.function.aggregate.Aggregates;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.expressions.window.WindowCall;
import dev.weir.expressions.window.Windowing;
import dev.weir.planner.logical.Equalities;
import dev.weir.planner.logical.Extension;
import dev.weir.planner.logical.Inequality;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sides;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans an ASOF join as an interval join. Among the right rows of one key, each is the nearest from
 * its own time up to the next row's, which a window gives. Of rows that tie, all but one get an
 * empty interval.
 */
final class AsOfJoin {
  private final Analyzer analyzer;
  private final LogicalPlan.Join join;
  private final Position position;
  private final Sides sides;

  // The parts of the condition.
  private final List<Expression> onLeft = new ArrayList<>();
  private final List<Expression> onRight = new ArrayList<>();
  private final List<Equalities.Key> keys = new ArrayList<>();
  private final List<Inequality> inequalities = new ArrayList<>();

  /** Takes the join that gives every candidate pair. */
  AsOfJoin(Analyzer analyzer, LogicalPlan.Join join, Position position) {
    this.analyzer = analyzer;
    this.join = join;
    this.position = position;
    sides = new Sides(Plans.columnIds(join.right()));
    Expressions.conjuncts(join.condition()).forEach(this::add);
    if (inequalities.size() != 1) {
      throw position.error(
          ErrorCode.INVALID_QUERY,
          "An ASOF join needs one comparison of its two sides by >=, >, <= or <, but this has %d.%s"
              .formatted(
                  inequalities.size(),
                  inequalities.isEmpty() ? "" : " To limit the distance, give it a tolerance."));
    }
  }

  private void add(Expression conjunct) {
    if (Expressions.isVolatile(conjunct)) {
      throw position.error(
          ErrorCode.UNSUPPORTED,
          "The condition of an ASOF join cannot be volatile. Compute the value in a column first.");
    }
    if (!sides.readsBoth(conjunct)) {
      (sides.isOn(conjunct, true) ? onLeft : onRight).add(conjunct);
    } else if (!keys.addAll(Equalities.written(conjunct, sides.rightIds()).keys())) {
      List<Inequality> found = Inequality.of(conjunct);
      if (found.size() != 1
          || !sides.areOpposite(found.getFirst().lesser(), found.getFirst().greater())) {
        throw position.error(
            ErrorCode.INVALID_QUERY,
            "An ASOF join can compare a left value with a right one by equality, or once by >=, >, <= or <. It cannot take `%s`."
                .formatted(SqlText.brief(conjunct)));
      }
      inequalities.addAll(found);
    }
  }

  LogicalPlan plan(@Nullable Term tolerance) {
    Inequality order = inequalities.getFirst();
    boolean looksBack = sides.isOn(order.greater(), true);
    Expression leftTime = looksBack ? order.greater() : order.lesser();
    // A right row that fails its own conditions is dropped or, if the join keeps it, gets a null
    // time.
    boolean keepsRight = Plans.padsLeft(join.type());
    Expression eligible = keepsRight ? Expressions.and(onRight) : Literal.TRUE;
    Extension computed = new Extension(analyzer.ids());
    ColumnRef time =
        computed.column(Aggregates.when(eligible, looksBack ? order.lesser() : order.greater()));
    List<Expression> partition = new ArrayList<>();
    List<Expression> conditions = new ArrayList<>(onLeft);
    for (Equalities.Key key : keys) {
      partition.add(
          computed.column(
              Expressions.mayFail(key.right())
                  ? Aggregates.when(eligible, key.right())
                  : key.right()));
      conditions.add(
          Functions.call(
              key.nullsMatch() ? Builtin.NULL_SAFE_EQUAL : Builtin.EQUAL,
              key.left(),
              partition.getLast()));
    }
    String lead = "lead(" + time.name() + ")";
    ColumnRef next = analyzer.ids().column(lead, time.type(), true);
    // Nulls come first, so that only the last row of a key has no next time.
    LogicalPlan intervals =
        new LogicalPlan.Window(
            computed.over(LogicalPlan.Filter.of(join.right(), keepsRight ? List.of() : onRight)),
            partition,
            List.of(new LogicalPlan.Order(time, !looksBack, true)),
            List.of(next),
            List.of(
                new Windowing(
                    new WindowCall.Offset(0, 1, -1, false, lead),
                    List.of(time),
                    time.type(),
                    true)),
            Long.MAX_VALUE);
    conditions.add(precedes(time, leftTime, order.strict(), looksBack));
    conditions.add(
        Expressions.or(
            List.of(
                Functions.call(Builtin.IS_NULL, next),
                precedes(leftTime, next, !order.strict(), looksBack))));
    if (tolerance != null) {
      Tolerance distance = Tolerance.resolve(tolerance, time.type(), analyzer);
      conditions.add(
          precedes(distance.measured(leftTime), distance.moved(time, looksBack), false, looksBack));
    }
    return new LogicalPlan.Join(join.left(), intervals, join.type(), Expressions.and(conditions));
  }

  private static Expression precedes(
      Expression first, Expression second, boolean strict, boolean ascending) {
    return new Inequality(ascending ? first : second, ascending ? second : first, strict)
        .condition();
  }
}
