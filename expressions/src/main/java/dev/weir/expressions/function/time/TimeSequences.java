package dev.weir.expressions.function.time;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.ListMaker;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.expressions.time.Interval;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import java.util.List;

/**
 * Sequences of dates or timestamps whose step is an interval. A step of fixed length is that of
 * integers.
 */
public final class TimeSequences {
  private static final String BY_MONTHS = "sequence of months";

  private TimeSequences() {}

  public static List<Definition> functions() {
    return List.of(
        new Definition(
            function(BY_MONTHS, STRICT, MAY_FAIL),
            3,
            3,
            all -> all.call(new ArrayType(all.type(0)), all.all()),
            (call, context) ->
                new ListMaker(
                    call,
                    new Months(call.argument(0).type().kind() == DataType.Kind.DATE),
                    context,
                    null)));
  }

  /** Resolves a call of {@code sequence} whose third argument is an interval. */
  public static Expression resolve(Arguments arguments) {
    List<Expression> ends = arguments.unify(arguments.all().subList(0, 2));
    DataType type = ends.getFirst().type();
    boolean dates = type.kind() == DataType.Kind.DATE;
    if (!dates
        && type.kind() != DataType.Kind.TIMESTAMP
        && type.kind() != DataType.Kind.TIMESTAMP_NTZ) {
      throw arguments.mismatch("needs dates or timestamps to step by an interval, not " + type);
    }
    Interval step =
        Intervals.constant(arguments.get(2))
            .filter(given ->
                (given.months() == 0 || given.micros() == 0)
                    && (!dates || given.micros() % Days.MICROS == 0))
            .orElseThrow(() ->
                new WeirException(
                    ErrorCode.UNSUPPORTED,
                    "The step of `sequence` must be a constant interval: of months, of days, or for timestamps of any shorter time."));
    if (step.months() != 0) {
      return arguments.apply(BY_MONTHS, ends.getFirst(), ends.getLast(), Literal.of(step.months()));
    }
    return arguments.call(
        new ArrayType(type),
        ends.getFirst(),
        ends.getLast(),
        dates
            ? Literal.of(Math.toIntExact(step.micros() / Days.MICROS))
            : Literal.of(step.micros()));
  }

  /** Each element is counted from the first, so one short month does not move those after it. */
  private record Months(boolean dates) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long last, long by) {
      int width = dates ? Integer.BYTES : Long.BYTES;
      long start = Raw.get(first, width);
      long end = Raw.get(last, width);
      int step = Raw.getInt(by);
      if (start != end && Integer.signum(step) != Long.compare(end, start)) {
        return site.fail(ErrorCode.INVALID_ARGUMENT);
      }
      long startDay = dates ? start : Days.ofMicros(start);
      long endDay = dates ? end : Days.ofMicros(end);
      long time = dates ? 0 : Days.timeOfDay(start);
      long endTime = dates ? 0 : Days.timeOfDay(end);
      var _ = site.startList();
      for (long months = 0; months == (int) months; months += step) {
        long day = Days.plusMonths(startDay, (int) months);
        int side = day != endDay ? Long.compare(day, endDay) : Long.compare(time, endTime);
        if (side == Integer.signum(step)) {
          break;
        }
        Raw.put(site.addElements(1), width, dates ? day : day * Days.MICROS + time);
        site.spend(1);
      }
      return site.finishList(out);
    }
  }
}
