package dev.weir.planner.lowering;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.logical.Inequality;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.logical.Sides;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Solves a limit on the difference of a left and a right value, such as {@code abs(a.x - b.x) <=
 * 5}, for one of the two. The result holds for every pair that meets the limit, and perhaps for a
 * few more.
 */
record Differences(Sides sides) {
  private static final ScalarFunction MINUS = function("-", Literal.of(0), Literal.of(0));
  private static final ScalarFunction DIV = function("div", Literal.of(0L), Literal.of(1L));
  private static final ScalarFunction ABS = function("abs", Literal.of(0));
  private static final ScalarFunction DAYS_BETWEEN =
      function(
          "datediff", new Literal(null, DataTypes.DateType), new Literal(null, DataTypes.DateType));

  /**
   * The share by which a floating-point limit is widened: several times what rounding a float can
   * change a difference by.
   */
  private static final double SLACK = 0x1p-20;

  static ScalarFunction function(String name, Expression... arguments) {
    return ((Call) Functions.call(name, arguments)).function();
  }

  /**
   * Returns conditions that compare the two sides directly, or none if the inequality is not of
   * this form.
   */
  List<Expression> solve(Inequality inequality) {
    boolean isUpper = sides.readsBoth(inequality.lesser());
    Expression limit = isUpper ? inequality.greater() : inequality.lesser();
    Expression limited = beforeWidening(isUpper ? inequality.lesser() : inequality.greater());
    Inequality inner = sides.readsBoth(limit) ? null : onIntegers(limited, limit, isUpper);
    if (inner != null) {
      return solve(inner);
    }
    boolean isAbsolute = isUpper && limited instanceof Call call && call.function().equals(ABS);
    if (isAbsolute
        && !sides.readsBoth(limit)
        && ((Call) limited).argument(0) instanceof Call signed
        && signed.function().equals(DIV)) {
      return Plans.joined(
          solve(new Inequality(signed, limit, false)),
          solve(new Inequality(Functions.call("negative", limit), signed, false)));
    }
    List<Expression> terms =
        terms(isAbsolute ? beforeWidening(((Call) limited).argument(0)) : limited);
    if (terms.isEmpty() || sides.readsBoth(limit) || mayBeRounded(limit)) {
      return List.of();
    }
    return (isAbsolute ? Stream.of(terms, terms.reversed()) : Stream.of(terms))
        .map(each ->
            limit.type().kind().isFloating()
                ? approximate(each.getFirst(), each.getLast(), limit, isUpper)
                : exact(each.getFirst(), each.getLast(), limit, isUpper, inequality.strict()))
        .toList();
  }

  /**
   * Returns a looser limit on the integer that a value divides, as {@code timestampdiff} does, or
   * makes a double of; or else null.
   */
  private static @Nullable Inequality onIntegers(
      Expression limited, Expression limit, boolean isUpper) {
    if (!(limited instanceof Call call)
        || call.arguments().isEmpty()
        || !call.argument(0).type().kind().isIntegral()) {
      return null;
    }
    Expression loose;
    if (call.function().equals(DIV)
        && call.argument(1) instanceof Literal(Number divisor, DataType _)
        && divisor.longValue() > 0
        && limit.type().kind().isIntegral()) {
      loose = Functions.call("*", oneFurther(limit, isUpper), call.argument(1));
    } else if (call.is(Builtin.CAST) && call.type().kind().isFloating()) {
      loose = oneFurther(widened(limit, isUpper), isUpper);
    } else {
      return null;
    }
    return isUpper
        ? new Inequality(call.argument(0), loose, false)
        : new Inequality(loose, call.argument(0), false);
  }

  private static Expression oneFurther(Expression limit, boolean isUpper) {
    return Functions.call(
        isUpper ? "+" : "-", Casts.cast(limit, DataTypes.LongType), Literal.of(1L));
  }

  private static Expression widened(Expression limit, boolean isUpper) {
    return Functions.call(
        isUpper ? "+" : "-",
        asDouble(limit),
        Functions.call("*", Functions.call("abs", asDouble(limit)), Literal.of(SLACK)));
  }

  /** Returns a number without the casts around it that change no value. */
  private static Expression beforeWidening(Expression value) {
    if (value instanceof Call cast && cast.is(Builtin.CAST) && cast.effect() == Effect.PURE) {
      DataType from = cast.argument(0).type();
      DataType to = cast.type();
      if (from.kind().isNumeric()
          && to.kind().isNumeric()
          && from.kind().isFloating() == to.kind().isFloating()
          && !mayBeRounded(cast)
          && to.equals(Coercion.common(from, to))) {
        return beforeWidening(cast.argument(0));
      }
    }
    return value;
  }

  /** A decimal that would need more than the most digits gives up some of its fraction. */
  private static boolean mayBeRounded(Expression value) {
    return value.type() instanceof DecimalType type
        && type.precision() == DecimalType.MAX_PRECISION;
  }

  /** Returns the two terms of a difference between the sides, or none. */
  private List<Expression> terms(Expression value) {
    if (!(value instanceof Call call)
        || call.arguments().size() != 2
        || !sides.areOpposite(call.argument(0), call.argument(1))) {
      return List.of();
    }
    if (call.function().equals(DAYS_BETWEEN)) {
      return call.arguments().stream().map(date -> Functions.call("unix_date", date)).toList();
    }
    return call.function().equals(MINUS) && call.type().kind().isNumeric() && !mayBeRounded(call)
        ? call.arguments()
        : List.of();
  }

  /** Moves the limit on {@code first - second} to a term whose side it can be computed on. */
  private Inequality moved(
      Expression first, Expression second, Expression limit, boolean isUpper, boolean strict) {
    boolean joinsSecond = sides.isOn(limit, sides.isOn(second, true));
    Expression own = joinsSecond ? first : Functions.call("-", first, limit);
    Expression other = joinsSecond ? Functions.call("+", second, limit) : second;
    return isUpper ? new Inequality(own, other, strict) : new Inequality(other, own, strict);
  }

  private Expression exact(
      Expression first, Expression second, Expression limit, boolean isUpper, boolean strict) {
    Call solved = (Call) moved(first, second, limit, isUpper, strict).condition();
    return mayBeRounded(solved.argument(0)) ? Literal.TRUE : solved;
  }

  /**
   * NaN is above every number, so a difference that is NaN meets any lower limit and no upper one.
   */
  private Expression approximate(
      Expression first, Expression second, Expression limit, boolean isUpper) {
    Expression size = Functions.call("abs", asDouble(limit));

    List<Expression> ways = new ArrayList<>();
    ways.add(
        moved(withoutNan(first), withoutNan(second), widened(limit, isUpper), isUpper, false)
            .condition());
    ways.add(Functions.call(">=", size, Literal.of((double) Float.MAX_VALUE)));
    if (!isUpper) {
      ways.add(Functions.call("isnan", first));
      ways.add(Functions.call("isnan", second));
    }
    return Expressions.or(ways);
  }

  private static Expression asDouble(Expression value) {
    return Casts.cast(value, DataTypes.DoubleType);
  }

  private static Expression withoutNan(Expression value) {
    return Functions.call("nanvl", asDouble(value), new Literal(null, DataTypes.DoubleType));
  }
}
