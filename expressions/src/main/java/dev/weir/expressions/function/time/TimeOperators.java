package dev.weir.expressions.function.time;

import static dev.weir.expressions.function.Signature.DATE;
import static dev.weir.expressions.function.Signature.STRING;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.logic.Control;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Values;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the operators, and the functions that are otherwise of numbers, mean for times and
 * intervals.
 */
public final class TimeOperators {
  private TimeOperators() {}

  /** Resolves a call, unless it is left to the function's own definition. */
  public static Optional<Expression> resolve(Arguments all) {
    boolean hasInterval = false;
    boolean hasTime = false;
    for (Expression argument : all.all()) {
      hasInterval |= argument.type().kind().isInterval();
      hasTime |= Coercion.isTime(argument.type());
    }
    if (!hasInterval && !hasTime) {
      return Optional.empty();
    }
    String name = all.function();
    return Optional.ofNullable(
        switch (name) {
          case "+", "-" -> hasInterval ? withInterval(all) : ofTimes(all);
          case "try_add", "try_subtract", "try_multiply", "try_divide" ->
              Control.orNull(all.apply(symbol(name), all.all()));
          case "sequence" -> TimeSequences.resolve(all);
          default -> hasInterval ? ofInterval(all) : null;
        });
  }

  private static String symbol(String lenient) {
    return switch (lenient) {
      case "try_add" -> "+";
      case "try_subtract" -> "-";
      case "try_multiply" -> "*";
      default -> "/";
    };
  }

  private static @Nullable Expression ofInterval(Arguments all) {
    Expression first = all.get(0);
    boolean leads = first.type().kind().isInterval();
    return switch (all.function()) {
      case "*" -> all.apply("interval *", leads ? all.all() : all.all().reversed());
      case "/" -> leads ? all.apply("interval /", all.all()) : null;
      case "positive" -> first;
      case "negative" ->
          all.apply(
              "interval -", new Literal(Values.ofBits(first.type(), 0, 0), first.type()), first);
      case "abs" -> Intervals.of(all.apply("abs", Intervals.count(first)), first.type());
      case "signum" -> all.apply("signum", Intervals.count(first));
      case "div" -> all.apply("div", counts(all, 2));
      case "width_bucket" ->
          all.apply(
              "width_bucket",
              Stream.concat(counts(all, 3).stream(), Stream.of(all.get(3))).toList());
      default -> null;
    };
  }

  /** Returns the months or the microseconds of the first arguments, which must be of one family. */
  private static List<Expression> counts(Arguments all, int number) {
    return all.unify(all.all().subList(0, number)).stream().map(Intervals::count).toList();
  }

  /** A date and a number of days are left to arithmetic. */
  private static @Nullable Expression ofTimes(Arguments all) {
    if (all.function().equals("+")) {
      int time = Coercion.isTime(all.type(0)) ? 0 : 1;
      return all.type(1 - time).kind() == Kind.VOID
          ? all.apply("+", all.get(time), new Literal(null, Intervals.DAY_TIME))
          : null;
    }
    DataType local = DataTypes.TimestampNTZType;
    DataType common =
        all.all().stream().allMatch(each -> Coercion.isTime(each.type()))
                && (all.type(0).equals(local) || all.type(1).equals(local))
            ? local
            : Coercion.common(all.type(0), all.type(1));
    return common == null ? null : all.apply("time between", all.as(0, common), all.as(1, common));
  }

  private static Expression withInterval(Arguments all) {
    int position = all.type(1).kind().isInterval() ? 1 : 0;
    Expression interval = all.get(position);
    DataType other = all.type(1 - position);
    if (other.kind().isInterval() || other.kind() == Kind.VOID) {
      return all.apply("interval " + all.function(), all.all());
    }
    boolean subtracts = all.function().equals("-");
    if ((subtracts && position == 0) || !(Coercion.isTime(other) || other.equals(STRING))) {
      throw all.mismatch(
          "needs a time and an interval, or two intervals, not %s and %s"
              .formatted(all.type(0), all.type(1)));
    }
    Expression step = subtracts ? all.apply("negative", interval) : interval;
    if (other.equals(DATE) && !Intervals.hasTimeOfDay(interval)) {
      return all.apply("shift date", all.get(1 - position), step);
    }
    Expression moved = all.apply("shift time", all.time(1 - position), step);
    return other.equals(STRING) ? Casts.cast(moved, STRING) : moved;
  }
}
