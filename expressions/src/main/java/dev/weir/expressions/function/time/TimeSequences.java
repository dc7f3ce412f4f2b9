package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;
import static dev.weir.expressions.function.Signature.DATE;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.ListMaker;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Unit;
import dev.weir.expressions.time.Zone;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sequences of dates or timestamps, whose step is an interval. */
public final class TimeSequences {
  private static final String NAME = "sequence of times";

  /** The days that a month counts for, where a step's parts differ in sign. */
  private static final int MONTH_DAYS = 28;

  private TimeSequences() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            function(NAME, STRICT, MAY_FAIL),
            3,
            3,
            all ->
                all.call(new ArrayType(all.type(0)), all.all())
                    .in(all.type(0).kind() == Kind.TIMESTAMP_NTZ ? Zone.UTC : Zone.current()),
            (call, context) ->
                new ListMaker(
                    call,
                    new Steps(call.argument(0).type().equals(DATE), call.argument(2).type().kind()),
                    context,
                    null)));
  }

  /**
   * Without a step it goes a day at a time, towards the end. Dates then need nothing that integers
   * lack, and give null here.
   */
  static @Nullable Expression resolve(Arguments arguments) {
    List<Expression> ends = arguments.unify(arguments.all().subList(0, 2));
    DataType type = ends.getFirst().type();
    if (arguments.size() == 2 && type.equals(DATE)) {
      return null;
    }
    if (!Coercion.isTime(type)
        || (arguments.size() == 3 && !arguments.type(2).kind().isInterval())) {
      throw arguments.mismatch("needs integers, or two dates or timestamps and an interval");
    }
    Literal day = Intervals.one(Unit.DAY);
    return arguments.apply(
        NAME,
        ends.getFirst(),
        ends.getLast(),
        arguments.size() == 3
            ? arguments.get(2)
            : arguments.apply(
                "if", arguments.apply("<=", ends), day, arguments.apply("negative", day)));
  }

  /** Each element is counted from the first, so one short month does not move those after it. */
  private record Steps(boolean dates, Kind family) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long last, long by) {
      int width = dates ? Integer.BYTES : Long.BYTES;
      long start = Raw.get(first, width);
      long end = Raw.get(last, width);
      int months = TimeShifts.months(family, by);
      long days = TimeShifts.days(family, by);
      long micros = TimeShifts.micros(family, by);
      double length =
          ((double) months * MONTH_DAYS + (double) days) * (double) Days.MICROS + (double) micros;
      int sign = (int) Math.signum(length);
      if ((start != end && sign != Long.compare(end, start))
          || (dates && months == 0 && days == 0)) {
        return site.fail(ErrorCode.INVALID_ARGUMENT);
      }
      // Whole days need no zone, and reach dates that no timestamp holds.
      boolean byDays = dates && micros == 0;
      Zone zone = site.zone();
      if (dates && !byDays) {
        if (!zone.putStartOfDay(out, end)) {
          return false;
        }
        end = Raw.getLong(out);
        if (!zone.putStartOfDay(out, start)) {
          return false;
        }
        start = Raw.getLong(out);
      }
      var _ = site.startList();
      for (long step = 0; step == 0 || sign != 0; step++) {
        boolean fits =
            step * months == (int) (step * months)
                && Numbers.putProduct(out, 8, step, micros)
                && (byDays
                    ? Numbers.putExact(
                        out, 8, Days.plusMonths(start, (int) (step * months)) + step * days)
                    : TimeShifts.putShifted(
                        out,
                        zone.isDefault() ? null : zone,
                        start,
                        (int) (step * months),
                        step * days,
                        step * micros));
        long next = Raw.getLong(out);
        if (!fits || (step > 0 && Long.compare(next, end) == sign)) {
          break;
        }
        Raw.put(site.addElements(1), width, dates && !byDays ? zone.day(next) : next);
        site.spend(1);
      }
      return site.finishList(out);
    }
  }
}
