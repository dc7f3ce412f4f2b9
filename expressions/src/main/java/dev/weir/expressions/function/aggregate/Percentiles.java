package dev.weir.expressions.function.aggregate;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.aggregate.AggregateCall.Function;
import dev.weir.expressions.aggregate.Aggregation;
import dev.weir.expressions.aggregate.Aggregator;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Signature;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exact percentiles, as aggregates of the rows that have certain ranks. */
public final class Percentiles {
  private static final Literal ONE = Literal.of(1.0);

  /** A double holds any decimal of so many digits. */
  private static final int EXACT_DIGITS = 15;

  private Percentiles() {}

  /** Returns the scalar function that checks a frequency. */
  public static List<Definition> functions() {
    return List.of(
        Signature.of(Signature.LONG, "percentile frequency", Signature.LONG)
            .with(Nulls.STRICT, Effect.MAY_FAIL)
            .is(Percentiles::frequency));
  }

  private static boolean frequency(Site site, long out, long value, long second, long third) {
    if (Raw.getLong(value) < 0) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The frequency of a percentile cannot be " + Raw.getLong(value) + ".");
    }
    Raw.putLong(out, Raw.getLong(value));
    return true;
  }

  /** Gives the point between the two values that are nearest to the fraction. */
  static Expression interpolated(Arguments arguments, Modifiers modifiers, Aggregator rows) {
    Expression weight = weight(arguments, modifiers, rows);
    Literal fraction = arguments.size() == 1 ? Literal.of(0.5) : fraction(arguments, modifiers);
    if (rows.moves()) {
      return rows.quantile(
          Casts.cast(arguments.number(0), DataTypes.DoubleType),
          new Aggregator.Quantile(
              (Double) requireNonNull(fraction.value()), true, modifiers.descending()));
    }
    Aggregator.Place place =
        rows.place(arguments.number(0), modifiers.descending(), modifiers.distinct(), weight);
    Expression position = position(arguments, place.count(), fraction);
    Function first = modifiers.descending() ? Function.MAX : Function.MIN;
    Expression low =
        Casts.cast(
            extreme(rows, first, arguments.apply(">", place.rank(), position), place.value()),
            DataTypes.DoubleType);
    Expression high =
        Casts.cast(
            extreme(
                rows,
                first,
                arguments.apply(">", arguments.apply("-", place.rank(), ONE), position),
                place.value()),
            DataTypes.DoubleType);
    Expression at =
        position(arguments, extreme(rows, Function.MAX, Literal.TRUE, place.count()), fraction);
    Expression whole = Casts.cast(at, DataTypes.LongType);
    Expression between =
        arguments.apply(
            "+",
            arguments.apply("*", arguments.apply("-", arguments.apply("+", whole, ONE), at), low),
            arguments.apply("*", arguments.apply("-", at, whole), high));
    return arguments.apply(
        "case",
        arguments.apply("or", arguments.apply("=", at, whole), arguments.apply("=", low, high)),
        low,
        between);
  }

  /** Returns where a fraction lies among some values, counting from 0. */
  private static Expression position(Arguments arguments, Expression count, Literal fraction) {
    return arguments.apply("*", arguments.apply("-", count, ONE), fraction);
  }

  /** Gives the first value that has at least the fraction of all values at or before it. */
  static Expression nearest(Arguments arguments, Modifiers modifiers, Aggregator rows) {
    Literal fraction = fraction(arguments, modifiers);
    if (arguments.size() == 3 && modifiers.integer(arguments, 2) <= 0) {
      throw arguments.mismatch("needs an accuracy above 0");
    }
    Expression value = Coercion.isTime(arguments.type(0)) ? arguments.get(0) : arguments.number(0);
    if (rows.moves()) {
      return nearestOfFrame(
          arguments,
          value,
          new Aggregator.Quantile(
              (Double) requireNonNull(fraction.value()), false, modifiers.descending()),
          rows);
    }
    Aggregator.Place place = rows.place(value, modifiers.descending(), modifiers.distinct(), null);
    Expression reached =
        arguments.apply(">=", place.rank(), arguments.apply("*", place.count(), fraction));
    return extreme(
        rows, modifiers.descending() ? Function.MAX : Function.MIN, reached, place.value());
  }

  private static Expression nearestOfFrame(
      Arguments arguments, Expression value, Aggregator.Quantile wanted, Aggregator rows) {
    DataType type = value.type();
    if (!type.kind().isNumeric()
        || (type instanceof DecimalType decimal
            && decimal.precision() > EXACT_DIGITS
            && arguments.function().contains("approx"))) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "`%s` of %s is not supported over a frame that moves. Cast it to a bigint or a double."
              .formatted(arguments.function(), type));
    }
    Expression found =
        rows.quantile(
            Casts.cast(value, type.kind().isIntegral() ? DataTypes.LongType : DataTypes.DoubleType),
            wanted);
    return arguments.function().contains("approx") ? Casts.cast(found, type) : found;
  }

  /** Returns how many rows each counts as, or null for one. */
  private static @Nullable Expression weight(
      Arguments arguments, Modifiers modifiers, Aggregator rows) {
    if (arguments.size() < 3
        || (Expressions.isConstant(arguments.get(2)) && modifiers.integer(arguments, 2) == 1)) {
      return null;
    }
    if (modifiers.distinct() || rows.moves()) {
      throw new WeirException(
          ErrorCode.UNSUPPORTED,
          "A percentile with frequencies is not supported with DISTINCT, or over a frame that moves.");
    }
    if (!arguments.type(2).kind().isIntegral()) {
      throw arguments.mismatch("needs whole numbers as frequencies");
    }
    return arguments.apply(
        "coalesce", arguments.apply("percentile frequency", arguments.get(2)), Literal.of(0L));
  }

  private static Literal fraction(Arguments arguments, Modifiers modifiers) {
    double fraction =
        (Double) modifiers.constant(arguments, arguments.number(1), DataTypes.DoubleType);
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT, "A percentile is from 0 to 1, not " + fraction + ".");
    }
    return Literal.of(fraction);
  }

  private static Expression extreme(
      Aggregator rows, Function function, Expression condition, Expression value) {
    return rows.aggregate(
        new Aggregation(function, List.of(Aggregates.when(condition, value)), false, value.type()));
  }
}
