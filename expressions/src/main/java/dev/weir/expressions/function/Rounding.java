package dev.weir.expressions.function;

import static dev.weir.expressions.function.Coercion.width;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** {@code round}, which takes halves away from zero. */
final class Rounding {
  /** No double has a digit further than this from the point. */
  private static final int FURTHEST = 400;

  private Rounding() {}

  static List<ScalarFunction> functions() {
    return List.of(ScalarFunction.scalar("round", 1, 2, Rounding::resolve, Rounding::operation));
  }

  private static Expression resolve(Arguments arguments) {
    Expression number = arguments.number(0);
    if (!((arguments.size() == 1 ? Literal.of(0) : arguments.integer(1))
        instanceof Literal places)) {
      throw arguments.mismatch("needs an integer constant as its number of places");
    }
    int digits = digits(places);
    DataType type = number.type();
    boolean fallible = type.kind().isIntegral() && digits < 0;
    if (type instanceof DecimalType decimal) {
      int whole = Math.max(Coercion.wholeDigits(decimal), -digits) + 1;
      int scale = Math.clamp(digits, 0, decimal.scale());
      type = Coercion.bounded(whole + scale, scale);
      fallible = whole + scale > DecimalType.MAX_PRECISION;
    }
    return arguments.call(type, number, places).mayFailIf(fallible);
  }

  private static int digits(Expression places) {
    return places instanceof Literal(Integer value, DataType _)
        ? Math.clamp(value, -FURTHEST, FURTHEST)
        : 0;
  }

  private static Scalar operation(Call call) {
    DataType from = call.argument(0).type();
    if (from.kind().isFloating()) {
      return new Floating(width(from));
    }
    int precision = call.type() instanceof DecimalType decimal ? decimal.precision() : 0;
    return new Exact(width(from), Coercion.asDecimal(from).scale(), precision);
  }

  private static int digits(long places) {
    return Math.clamp(Raw.getInt(places), -FURTHEST, FURTHEST);
  }

  private record Floating(int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      double value = Numbers.getFloating(first, width);
      int digits = digits(second);
      double scaled = Decimals.scaleAndRound(value, digits);
      if (!Double.isNaN(scaled)) {
        value = scaled / Decimals.doublePower(digits);
      } else if (Double.isFinite(value)) {
        value = BigDecimal.valueOf(value).setScale(digits, RoundingMode.HALF_UP).doubleValue();
      }
      return Numbers.putFloating(out, width, value);
    }
  }

  /** Rounds a decimal to one of this precision, or, if that is 0, an integer to its own type. */
  private record Exact(int width, int scale, int precision) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      int digits = Math.min(digits(second), scale);
      WideInteger value = site.left().load(first, width);
      if (!value.rescale(digits - scale) || !value.scaleUp(-digits)) {
        return false;
      }
      return precision > 0
          ? value.store(out, precision)
          : value.fitsLong() && Numbers.putExact(out, width, value.toLong());
    }
  }
}
