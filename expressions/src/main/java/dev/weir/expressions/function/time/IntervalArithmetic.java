package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.DOUBLE;
import static dev.weir.expressions.function.Signature.LONG;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import java.util.List;

/** Sums, multiples and signs of intervals. Results are rounded half away from zero. */
public final class IntervalArithmetic {
  private IntervalArithmetic() {}

  public static List<Definition> functions() {
    return List.of(
        sum("interval +", false),
        sum("interval -", true),
        scaling("interval *", false),
        scaling("interval /", true));
  }

  private static Definition sum(String name, boolean subtracts) {
    return Definition.scalar(
        function(name, STRICT, MAY_FAIL),
        2,
        2,
        all -> {
          boolean mixed =
              all.type(0).kind() != all.type(1).kind()
                  && all.all().stream().allMatch(each -> each.type().kind().isInterval());
          List<Expression> both =
              mixed ? all.all().stream().map(Intervals::asCalendar).toList() : all.unify(all.all());
          return all.call(both.getFirst().type(), both);
        },
        call ->
            call.type() instanceof IntervalType
                ? new Sum(Coercion.width(call.type()), subtracts)
                : new CalendarSum(subtracts));
  }

  private static Definition scaling(String name, boolean divides) {
    return Definition.scalar(
        function(name, STRICT, MAY_FAIL),
        2,
        2,
        all -> {
          if (!(all.type(0) instanceof IntervalType)) {
            return all.call(all.type(0), all.get(0), all.as(1, DOUBLE));
          }
          Expression number = all.number(1);
          Kind kind = number.type().kind();
          return all.call(
              Intervals.widest(all.type(0)),
              all.get(0),
              kind.isFloating() ? all.as(1, DOUBLE) : kind.isIntegral() ? all.as(1, LONG) : number);
        },
        call -> scaling(call.type(), call.argument(1).type(), divides));
  }

  private static Scalar scaling(DataType interval, DataType number, boolean divides) {
    if (!(interval instanceof IntervalType)) {
      return new CalendarScaling(divides);
    }
    int width = Coercion.width(interval);
    return number instanceof DecimalType decimal
        ? new ByDecimal(width, decimal, divides)
        : number.equals(LONG) ? new ByInteger(width, divides) : new ByDouble(width, divides);
  }

  private static boolean putSum(long out, int width, long left, long right, boolean subtracts) {
    long result = subtracts ? left - right : left + right;
    return Numbers.putExact(out, width, result)
        && ((left ^ result) & (subtracts ? left ^ right : right ^ result)) >= 0;
  }

  private record Sum(int width, boolean subtracts) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long left, long right, long third) {
      return putSum(out, width, Raw.get(left, width), Raw.get(right, width), subtracts);
    }
  }

  private record CalendarSum(boolean subtracts) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long left, long right, long third) {
      long sign = subtracts ? -1 : 1;
      return Intervals.putCalendar(
              out,
              Intervals.months(left) + sign * Intervals.months(right),
              Intervals.days(left) + sign * Intervals.days(right),
              0)
          && putSum(out, 8, Raw.getLong(left), Raw.getLong(right), subtracts);
    }
  }

  private record ByInteger(int width, boolean divides) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long interval, long by, long third) {
      long number = Raw.getLong(by);
      if (!divides) {
        return Numbers.putProduct(out, width, Raw.get(interval, width), number);
      }
      return number == 0
          ? site.fail(ErrorCode.DIVIDE_BY_ZERO)
          : Numbers.putRounded(out, width, Raw.get(interval, width), number);
    }
  }

  private record ByDecimal(int width, DecimalType type, boolean divides) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long interval, long by, long third) {
      return (divides && site.left().load(by, Coercion.width(type)).isZero())
          ? site.fail(ErrorCode.DIVIDE_BY_ZERO)
          : Numbers.putScaled(out, width, Raw.get(interval, width), type, by, divides);
    }
  }

  private record ByDouble(int width, boolean divides) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long interval, long by, long third) {
      double number = Raw.getDouble(by);
      if (divides && number == 0) {
        return site.fail(ErrorCode.DIVIDE_BY_ZERO);
      }
      double count = (double) Raw.get(interval, width);
      double exact = divides ? count / number : count * number;
      long whole = (long) exact;
      return exact >= -0x1p63
          && exact < 0x1p63
          && Numbers.putExact(out, width, whole + (long) (2 * (exact - (double) whole)));
    }
  }

  /** A fraction of a month is dropped, and one of a day becomes microseconds. */
  private record CalendarScaling(boolean divides) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long interval, long by, long third) {
      double number = Raw.getDouble(by);
      if (divides && number == 0) {
        return site.fail(ErrorCode.DIVIDE_BY_ZERO);
      }
      double days = scaled(Intervals.days(interval), number);
      double micros =
          scaled(Raw.getLong(interval), number)
              + (double) Days.MICROS * (days - (double) (long) days);
      return Intervals.putCalendar(
          out, (long) scaled(Intervals.months(interval), number), (long) days, Math.round(micros));
    }

    private double scaled(long count, double number) {
      return divides ? (double) count / number : (double) count * number;
    }
  }
}
