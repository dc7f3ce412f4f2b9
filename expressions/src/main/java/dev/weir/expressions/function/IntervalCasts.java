package dev.weir.expressions.function;

import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.time.Unit;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.IntervalType;

/** The casts between intervals and exact numbers, which count the interval's last field. */
final class IntervalCasts {
  private IntervalCasts() {}

  static Scalar operation(DataType from, DataType to) {
    if (!(from instanceof IntervalType source)) {
      long size = Unit.sizeOf(((IntervalType) to).end());
      return from instanceof DecimalType decimal
          ? new FromDecimal(decimal, size, Coercion.width(to))
          : new FromInteger(Coercion.width(from), size, Coercion.width(to));
    }
    return switch (to) {
      case IntervalType target -> new Truncate(Coercion.width(from), Unit.grain(target));
      case DecimalType decimal ->
          new ToDecimal(
              Coercion.width(from),
              Unit.grain(source),
              decimal.scale() - (source.end() == IntervalType.Field.SECOND ? 6 : 0),
              decimal.precision());
      default -> new ToInteger(Coercion.width(from), Unit.sizeOf(source.end()), Coercion.width(to));
    };
  }

  private record Truncate(int width, long grain) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putExact(out, width, Raw.get(value, width) / grain * grain);
    }
  }

  private record ToInteger(int from, long size, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putExact(out, to, Raw.get(value, from) / size);
    }
  }

  private record ToDecimal(int from, long grain, int shift, int precision) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      WideInteger number = site.left().set(Raw.get(value, from) / grain);
      return number.rescale(shift) && number.store(out, precision);
    }
  }

  private record FromInteger(int from, long size, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putProduct(out, to, Raw.get(value, from), size);
    }
  }

  private record FromDecimal(DecimalType from, long size, int to) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long value, long second, long third) {
      return Numbers.putScaled(out, to, size, from, value, false);
    }
  }
}
