package dev.weir.expressions.function;

import static dev.weir.expressions.function.Coercion.width;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Days;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Views;
import java.math.BigDecimal;

/** What each allowed cast does to one value. As a number, a timestamp is its seconds since 1970. */
final class Conversions {
  private static final int MICROS_DIGITS = 6;
  private static final long DAY = 86_400_000_000L;

  private static final Scalar SAME_VIEW =
      (_, out, value, _, _) -> {
        Raw.putLong(out, Raw.getLong(value));
        Raw.putLong(out + 8, Raw.getLong(value + 8));
        return true;
      };

  private Conversions() {}

  static Scalar operation(Call call) {
    DataType from = call.argument(0).type();
    DataType to = call.type();
    boolean fromView = Storage.of(from) == Storage.VIEW;
    if (Storage.of(to) == Storage.VIEW) {
      if (from.kind().isIntegral()) {
        return new IntegerToText(width(from));
      }
      if (from.equals(DataTypes.DateType)) {
        return new DateToText(new ToText(from));
      }
      return fromView ? SAME_VIEW : new ToText(from);
    }
    if (fromView) {
      return new FromText(to);
    }
    if (Coercion.isTime(from) && Coercion.isTime(to)) {
      return call.zone().isDefault()
          ? betweenTimes(from.kind(), to.kind())
          : inZone(from.kind(), to.kind());
    }
    if (from instanceof IntervalType || to instanceof IntervalType) {
      return IntervalCasts.operation(from, to);
    }
    if (to.kind() == Kind.BOOLEAN) {
      return new NonZero(from.kind().isFloating(), width(from));
    }
    return from.kind().isFloating() ? fromFloating(width(from), to) : fromExact(from, to);
  }

  private static Scalar betweenTimes(Kind from, Kind to) {
    if (from == Kind.DATE) {
      return (_, out, date, _, _) ->
          Numbers.putExact(out, 8, Raw.getInt(date) * DAY)
              && Math.abs((long) Raw.getInt(date)) <= Long.MAX_VALUE / DAY;
    }
    return to == Kind.DATE
        ? (_, out, time, _, _) -> Numbers.putExact(out, 4, Math.floorDiv(Raw.getLong(time), DAY))
        : new Resize(8, 8);
  }

  private static Scalar inZone(Kind from, Kind to) {
    if (from == Kind.DATE) {
      return (site, out, date, _, _) -> site.zone().putStartOfDay(out, Raw.getInt(date));
    }
    if (to == Kind.DATE) {
      return (site, out, time, _, _) ->
          Numbers.putExact(out, 4, site.zone().day(Raw.getLong(time)));
    }
    return to == Kind.TIMESTAMP
        ? (site, out, time, _, _) -> site.zone().putInstant(out, Raw.getLong(time))
        : (site, out, time, _, _) -> site.zone().putLocal(out, Raw.getLong(time));
  }

  private static Scalar fromFloating(int width, DataType to) {
    if (to instanceof DecimalType decimal) {
      return new FloatingToDecimal(width, decimal);
    }
    if (to.kind().isFloating()) {
      return new FloatingResize(width, width(to));
    }
    return new FloatingToInteger(width, width(to), to.kind() == Kind.TIMESTAMP);
  }

  private static Scalar fromExact(DataType from, DataType to) {
    boolean time = from.kind() == Kind.TIMESTAMP;
    int scale = from instanceof DecimalType decimal ? decimal.scale() : time ? MICROS_DIGITS : 0;
    if (to instanceof DecimalType decimal) {
      int shift = decimal.scale() - scale;
      Rescale general = new Rescale(width(from), shift, decimal.precision());
      int room = Math.min(decimal.precision(), Storage.INT64_DIGITS) - shift;
      if (shift < 0 || room < 0) {
        return general;
      }
      if (decimal.precision() - shift > Storage.INT64_DIGITS) {
        return new Scalar.WithFallback(
            new ScaleUpWide(width(from), Decimals.power(shift)), general);
      }
      // Every cast that no value can overflow has the same bound, and so shares a loop.
      boolean roomy =
          !time && Coercion.isExact(from) && Coercion.asDecimal(from).precision() <= room;
      long bound = Decimals.power(roomy ? Storage.INT64_DIGITS - shift : room);
      return new Scalar.WithFallback(
          new ScaleUp(width(from), width(to), Decimals.power(shift), bound), general);
    }
    if (to.kind().isFloating()) {
      return new ExactToFloating(from, width(from), scale, width(to));
    }
    if (time) {
      return new Seconds(width(to));
    }
    int shift = (to.kind() == Kind.TIMESTAMP ? MICROS_DIGITS : 0) - scale;
    return shift == 0 && width(from) <= 8
        ? new Resize(width(from), width(to))
        : new Truncate(width(from), shift, width(to));
  }

  private record ToText(DataType from) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      CharSequence text = site.formatter().format(from, value);
      long bytes = site.startBytes(out, text.length());
      for (int at = 0; at < text.length(); at++) {
        Raw.putByte(bytes + at, (byte) text.charAt(at));
      }
      return site.finishBytes(out);
    }
  }

  /** A date with a year of four digits skips the formatter's buffer. */
  private record DateToText(ToText others) implements Scalar {
    private static final long ZEROS_AND_DASHES = 0x2D30_302D_3030_3030L;

    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      int days = Raw.getInt(value);
      long year = Days.year(days);
      if (year < 0 || year > 9999) {
        return others.apply(site, out, value, second, third);
      }
      long bytes = site.startBytes(out, 10);
      Raw.putLong(
          bytes,
          ZEROS_AND_DASHES
              | twoDigits((int) year / 100)
              | twoDigits((int) year % 100) << 16
              | twoDigits(Days.month(days)) << 40);
      Raw.putShort(bytes + 8, (short) (0x3030 | twoDigits(Days.dayOfMonth(days))));
      return true;
    }

    private static long twoDigits(int number) {
      return number / 10 | number % 10 << 8;
    }
  }

  /** Integers are the commonest thing to put into a string, so they skip the formatter's buffer. */
  private record IntegerToText(int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      long number = Raw.get(value, width);
      // Taken below zero, where there is room for the smallest long.
      long rest = number < 0 ? number : -number;
      int digits = 1;
      while (digits <= Storage.INT64_DIGITS && rest <= -Decimals.power(digits)) {
        digits++;
      }
      int sign = number < 0 ? 1 : 0;
      long bytes = site.startBytes(out, (long) sign + digits);
      Raw.putByte(bytes, (byte) '-');
      for (int at = sign + digits - 1; at >= sign; at--, rest /= 10) {
        Raw.putByte(bytes + at, (byte) ('0' - rest % 10));
      }
      return site.finishBytes(out);
    }
  }

  private record FromText(DataType to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long text, long second, long third) {
      if (to.kind().isFloating() || Coercion.isTime(to) || to.kind().isInterval()) {
        // A number of many digits, or the name of a zone, goes to the JDK as a string.
        site.checkText(Views.length(text));
      }
      return site.parser().parse(to, Views.data(text), Views.length(text), out)
          || (to.kind() == Kind.CALENDAR_INTERVAL
              ? site.giveNull()
              : site.fail(ErrorCode.INVALID_CAST));
    }
  }

  private record NonZero(boolean floating, int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putFlag(
          out,
          floating
              ? Numbers.getFloating(value, width) != 0
              : !site.left().load(value, width).isZero());
    }
  }

  private record Resize(int from, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putExact(out, to, Raw.get(value, from));
    }
  }

  private record Seconds(int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long time, long second, long third) {
      return Numbers.putExact(out, to, Math.floorDiv(Raw.getLong(time), 1_000_000));
    }
  }

  private record Truncate(int from, int shift, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      WideInteger number = site.left().load(value, from).truncate(-shift);
      return number.scaleUp(shift)
          && number.fitsLong()
          && Numbers.putExact(out, to, number.toLong());
    }
  }

  private record Rescale(int from, int shift, int precision) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      WideInteger number = site.left().load(value, from);
      return number.rescale(shift) && number.store(out, precision);
    }
  }

  /** Adds zeros to a value below {@code bound}, whose result fits both a long and the type. */
  private record ScaleUp(int from, int to, long factor, long bound) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      long number = Raw.get(value, Math.min(from, 8));
      if (!Decimals.fitsLong(value, from) || number >= bound || number <= -bound) {
        return false;
      }
      Decimals.putLong(out, to, number * factor);
      return true;
    }
  }

  /** Adds zeros to a value that fits a long, for a type of 16 bytes with room for any such. */
  private record ScaleUpWide(int from, long factor) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      if (!Decimals.fitsLong(value, from)) {
        return false;
      }
      long number = Raw.get(value, Math.min(from, 8));
      Raw.putLong(out, number * factor);
      Raw.putLong(out + 8, Math.multiplyHigh(number, factor));
      return true;
    }
  }

  private record ExactToFloating(DataType type, int from, int scale, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      long number = Raw.get(value, Math.min(from, 8));
      if (scale == 0 && from <= 8) {
        return Numbers.putFloating(out, to, to == 8 ? (double) number : (float) number);
      }
      // One division of exact operands rounds once.
      long bound = to == 8 ? 1L << 53 : 1L << 24;
      boolean exact =
          Decimals.fitsLong(value, from)
              && number < bound
              && number > -bound
              && scale <= (to == 8 ? 22 : 10);
      if (exact || !(type instanceof DecimalType)) {
        return Numbers.putFloating(out, to, (double) number / Decimals.doublePower(scale));
      }
      BigDecimal decimal = (BigDecimal) Values.read(type, value);
      return Numbers.putFloating(out, to, to == 8 ? decimal.doubleValue() : decimal.floatValue());
    }
  }

  private record FloatingResize(int from, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putFloating(out, to, Numbers.getFloating(value, from));
    }
  }

  private record FloatingToInteger(int from, int to, boolean micros) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      double number = Numbers.getFloating(value, from) * (micros ? 1e6 : 1);
      return Math.abs(number) <= 0x1p63 && Numbers.putExact(out, to, (long) number);
    }
  }

  private record FloatingToDecimal(int from, DecimalType to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      double number = Numbers.getFloating(value, from);
      double scaled = Decimals.scaleAndRound(number, to.scale());
      if (!Double.isNaN(scaled)) {
        return site.left().set((long) scaled).store(out, to.precision());
      }
      return Double.isFinite(number)
          ? site.put(out, to, Decimals.round(BigDecimal.valueOf(number), to))
          : site.giveNull();
    }
  }
}
