package dev.weir.planner.analysis;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import java.util.List;

/** The greatest distance at which an ASOF join still matches: a constant number, or an interval. */
record Tolerance(Expression distance) {
  /** What a fractional tolerance keeps beyond the digits of the values that it is added to. */
  private static final int MORE_DIGITS = 9;

  private static final int WHOLE_DIGITS = 19;

  /** Takes the type of the values that are compared. */
  static Tolerance resolve(Term written, DataType type, Analyzer analyzer) {
    Position position = written.position();
    if (!type.kind().isNumeric() && !Coercion.isTime(type)) {
      throw position.error(
          ErrorCode.TYPE_MISMATCH,
          "A tolerance needs an ASOF join of numbers, dates or timestamps, not of " + type + ".");
    }
    TermResolver resolver = analyzer.resolver(List.of(), false, "in a tolerance");
    Expression distance = resolver.resolve(written);
    // This refuses a parameter's slot too, so a prepared query is planned, and checked, with each
    // value.
    if (!Expressions.isConstant(distance)) {
      throw position.error(
          ErrorCode.INVALID_ARGUMENT, "A tolerance must be a constant or a parameter.");
    }
    boolean isInterval = isInterval(distance);
    if (isInterval
        ? type.kind().isNumeric()
        : !type.kind().isNumeric() && type.kind() != DataType.Kind.DATE) {
      throw position.error(
          ErrorCode.TYPE_MISMATCH,
          "The tolerance of an ASOF join of %s must be %s."
              .formatted(
                  type, isInterval ? "a number" : "an interval, such as INTERVAL 5 MINUTES"));
    }
    Expression origin = Casts.cast(Literal.of(type.kind().isNumeric() ? "0" : "1970-01-01"), type);
    Tolerance tolerance =
        new Tolerance(isInterval ? distance : position.locate(() -> exact(distance, type)));
    Expression isValid =
        position.locate(
            () -> Functions.call(">=", tolerance.moved(origin, true), tolerance.measured(origin)));
    if (!Boolean.TRUE.equals(resolver.constant(isValid, position).value())) {
      throw position.error(ErrorCode.INVALID_ARGUMENT, "A tolerance cannot be negative or null.");
    }
    return tolerance;
  }

  /**
   * A double or a string would make the comparison one of doubles, which cannot tell large integers
   * apart.
   */
  private static Expression exact(Expression distance, DataType type) {
    boolean inexact =
        distance.type().kind().isFloating() || distance.type().kind() == DataType.Kind.STRING;
    int scale =
        Math.min(
            WHOLE_DIGITS,
            MORE_DIGITS + (type instanceof DecimalType decimal ? decimal.scale() : 0));
    return inexact && !type.kind().isFloating()
        ? Casts.cast(distance, new DecimalType(WHOLE_DIGITS + scale, scale))
        : distance;
  }

  /** Returns a value in the tolerance's unit: a date is a number of days beside a number. */
  Expression measured(Expression time) {
    return time.type().kind() == DataType.Kind.DATE && !isInterval(distance)
        ? Functions.call("unix_date", time)
        : time;
  }

  /**
   * Returns the furthest value that one serves. An integer moves as a decimal, so that it cannot
   * overflow.
   */
  Expression moved(Expression time, boolean later) {
    Expression start = measured(time);
    return Functions.call(
        later ? "+" : "-",
        start.type().kind().isIntegral() ? Coercion.decimalOperand(start) : start,
        distance);
  }

  private static boolean isInterval(Expression distance) {
    return distance.type().kind().isInterval();
  }
}
