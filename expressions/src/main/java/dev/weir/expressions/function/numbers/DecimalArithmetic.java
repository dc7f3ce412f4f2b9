package dev.weir.expressions.function.numbers;

import static dev.weir.expressions.function.Coercion.wholeDigits;
import static dev.weir.expressions.function.Coercion.width;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Call;
import dev.weir.expressions.decimal.Decimals;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.function.numbers.Arithmetic.Operator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Arithmetic on decimals, in the first of three ways that is exact: on longs, on 128 bits, and on
 * BigDecimal when a step in between needs more than that.
 */
final class DecimalArithmetic {
  private DecimalArithmetic() {}

  static DecimalType resultType(Operator operator, DecimalType left, DecimalType right) {
    int scale = Math.max(left.scale(), right.scale());
    return switch (operator) {
      case ADD, SUBTRACT ->
          Coercion.adjusted(Math.max(wholeDigits(left), wholeDigits(right)) + scale + 1, scale);
      case MULTIPLY ->
          Coercion.adjusted(left.precision() + right.precision() + 1, left.scale() + right.scale());
      case DIVIDE, QUOTIENT -> {
        int fraction = Math.max(6, left.scale() + right.precision() + 1);
        yield Coercion.adjusted(wholeDigits(left) + right.scale() + fraction, fraction);
      }
      case REMAINDER, POSITIVE_REMAINDER ->
          Coercion.adjusted(Math.min(wholeDigits(left), wholeDigits(right)) + scale, scale);
    };
  }

  static Scalar operation(Operator operator, Call call) {
    DecimalType left = (DecimalType) call.argument(0).type();
    DecimalType right = (DecimalType) call.argument(1).type();
    General general = new General(operator, left, right, call.type());
    if (operator.divides()) {
      return general;
    }
    int scale = ((DecimalType) call.type()).scale();
    if (operator == Operator.MULTIPLY) {
      return scale == left.scale() + right.scale()
          ? new Scalar.WithFallback(
              new Product(width(left), width(right), width(call.type())), general)
          : general;
    }
    int leftShift = scale - left.scale();
    int rightShift = scale - right.scale();
    if (Math.min(leftShift, rightShift) < 0
        || Math.max(leftShift, rightShift) > Storage.INT64_DIGITS) {
      return general;
    }
    long rightFactor = Decimals.power(rightShift) * (operator == Operator.ADD ? 1 : -1);
    return new Scalar.WithFallback(
        new Sum(
            width(left), width(right), width(call.type()), Decimals.power(leftShift), rightFactor),
        general);
  }

  /** Two longs, each times at most 10^18, cannot add up to 38 digits. */
  private record Sum(int leftWidth, int rightWidth, int width, long leftFactor, long rightFactor)
      implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      if (!Decimals.fitsLong(first, leftWidth) || !Decimals.fitsLong(second, rightWidth)) {
        return false;
      }
      long left = Raw.getLong(first);
      long right = Raw.getLong(second);
      long low = left * leftFactor + right * rightFactor;
      Raw.putLong(out, low);
      if (width == 16) {
        long carry = (long) Long.compareUnsigned(low, left * leftFactor) >>> 63;
        Raw.putLong(
            out + 8,
            Math.multiplyHigh(left, leftFactor) + Math.multiplyHigh(right, rightFactor) + carry);
      }
      return true;
    }
  }

  /** The product of two longs is below 10^38. */
  private record Product(int leftWidth, int rightWidth, int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      if (!Decimals.fitsLong(first, leftWidth) || !Decimals.fitsLong(second, rightWidth)) {
        return false;
      }
      long left = Raw.getLong(first);
      long right = Raw.getLong(second);
      Raw.putLong(out, left * right);
      if (width == 16) {
        Raw.putLong(out + 8, Math.multiplyHigh(left, right));
      }
      return true;
    }
  }

  private record General(
      Operator operator, DecimalType leftType, DecimalType rightType, DataType type)
      implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      WideInteger left = site.left().load(first, width(leftType));
      WideInteger right = site.right().load(second, width(rightType));
      if (operator.divides() && right.isZero()) {
        return site.fail(ErrorCode.DIVIDE_BY_ZERO);
      }
      if (!compute(left, right)) {
        BigDecimal exact =
            compute(
                (BigDecimal) Values.read(leftType, first),
                (BigDecimal) Values.read(rightType, second));
        return type instanceof DecimalType decimal
            ? site.put(out, type, Decimals.round(exact, decimal))
            : exact.toBigInteger().bitLength() < Long.SIZE
                && site.put(out, type, exact.longValue());
      }
      return type instanceof DecimalType decimal
          ? left.store(out, decimal.precision())
          : left.fitsLong() && Numbers.putExact(out, 8, left.toLong());
    }

    private int scale() {
      return type instanceof DecimalType decimal ? decimal.scale() : 0;
    }

    /** Leaves the result in {@code left}, or returns false if 128 bits are too few. */
    private boolean compute(WideInteger left, WideInteger right) {
      if (operator == Operator.MULTIPLY) {
        return left.multiply(right) && left.rescale(scale() - leftType.scale() - rightType.scale());
      }
      if (operator == Operator.DIVIDE) {
        int shift = scale() - leftType.scale() + rightType.scale();
        return shift >= 0 && left.scaleUp(shift) && divide(left, right);
      }
      int common = Math.max(leftType.scale(), rightType.scale());
      if (!left.scaleUp(common - leftType.scale()) || !right.scaleUp(common - rightType.scale())) {
        return false;
      }
      if (operator.divides()) {
        return divide(left, right);
      }
      return left.add(right.negateIf(operator == Operator.SUBTRACT))
          && left.rescale(scale() - common);
    }

    private boolean divide(WideInteger left, WideInteger right) {
      long divisor = Math.abs(right.toLong());
      if (!right.fitsLong() || divisor < 0) {
        return false;
      }
      boolean negative = left.isNegative();
      left.negateIf(right.isNegative());
      if (operator == Operator.DIVIDE) {
        left.divideRounding(divisor);
        return true;
      }
      long remainder = left.divide(divisor);
      if (operator != Operator.QUOTIENT) {
        boolean wraps =
            operator == Operator.POSITIVE_REMAINDER && !right.isNegative() && remainder != 0;
        left.set(negative ? (wraps ? divisor : 0) - remainder : remainder);
      }
      return true;
    }

    private BigDecimal compute(BigDecimal left, BigDecimal right) {
      return switch (operator) {
        case ADD -> left.add(right);
        case SUBTRACT -> left.subtract(right);
        case MULTIPLY -> left.multiply(right);
        case DIVIDE -> left.divide(right, scale(), RoundingMode.HALF_UP);
        case QUOTIENT -> left.divide(right, 0, RoundingMode.DOWN);
        case REMAINDER -> left.remainder(right);
        case POSITIVE_REMAINDER -> {
          BigDecimal remainder = left.remainder(right);
          yield remainder.signum() < 0 ? remainder.add(right).remainder(right) : remainder;
        }
      };
    }
  }
}
