package dev.weir.operators.aggregate.states;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.aggregate.AggregateCall;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Gives a sum or an average from the state of a {@link SumAccumulator}, or fails on overflow. */
public final class SumFinisher implements Finisher {
  private final AggregateCall call;
  private final Storage input;
  private final Storage output;
  private final int offset;
  private final int countOffset;
  private final boolean average;
  private final int addedScale;
  private final long scaleFactor;
  private final BigInteger bound;

  /** Makes a finisher; {@code countOffset} is -1 for a sum of groups that all have a value. */
  public SumFinisher(AggregateCall call, DataType argument, int offset, int countOffset) {
    this.call = call;
    this.offset = offset;
    this.countOffset = countOffset;
    input = Storage.of(argument);
    output = Storage.of(call.type());
    average = call.function().isAverage();
    if (call.type() instanceof DecimalType result) {
      addedScale = result.scale() - (argument instanceof DecimalType given ? given.scale() : 0);
      bound = BigInteger.TEN.pow(result.precision());
    } else {
      addedScale = 0;
      bound = BigInteger.ONE.shiftLeft(63);
    }
    scaleFactor = Math.powExact(10L, addedScale);
  }

  @Override
  public void write(long rows, int width, int count, Vector into) {
    long value = into.start(count);
    long longBound = bound.bitLength() < 64 ? bound.longValue() : 0;
    for (int row = 0; row < count; row++, rows += width, value += output.width()) {
      long values = countOffset < 0 ? 1 : Raw.getLong(rows + countOffset);
      long divisor = average ? values : 1;
      long state = rows + offset;
      if (values == 0) {
        into.setNull(row);
      } else if (input == Storage.FLOAT64) {
        Raw.putDouble(value, Raw.getDouble(state) / divisor);
      } else if (!fitsLong(state) || !writeSmall(Raw.getLong(state), divisor, longBound, value)) {
        if (!writeLarge(state, divisor, value)) {
          into.setNull(row);
        }
      }
    }
  }

  private boolean fitsLong(long state) {
    return input == Storage.INT128
        ? Raw.getLong(state + 16) == 0 && Raw.getLong(state + 8) == Raw.getLong(state) >> 63
        : Raw.getLong(state + 8) == 0;
  }

  /** Returns false if the result needs more than 64 bits on the way, or may not fit. */
  private boolean writeSmall(long sum, long divisor, long longBound, long value) {
    if (output == Storage.FLOAT64) {
      Raw.putDouble(value, (double) sum / divisor);
      return true;
    }
    long result = sum;
    if (average) {
      long scaled = sum * scaleFactor;
      if (Math.multiplyHigh(sum, scaleFactor) != scaled >> 63) {
        return false;
      }
      long remainder = Math.abs(scaled % divisor);
      result = scaled / divisor + (remainder >= divisor - remainder ? Long.signum(scaled) : 0);
    }
    if (longBound != 0 && (result >= longBound || result <= -longBound)) {
      return false;
    }
    put(value, result, result >> 63);
    return true;
  }

  /** Returns false if the result overflows, and that is no error. */
  private boolean writeLarge(long state, long divisor, long value) {
    boolean wide = input == Storage.INT128;
    long wraps = Raw.getLong(state + (wide ? 16 : 8));
    long high = Raw.getLong(state + 8);
    if (wide
        && !average
        && wraps == 0
        && high > -(1L << 62)
        && high < 1L << 62
        && bound.bitLength() > 126) {
      put(value, Raw.getLong(state), high);
      return true;
    }
    BigInteger wrapped = wide ? Values.readInt128(state) : BigInteger.valueOf(Raw.getLong(state));
    BigInteger sum = wrapped.add(BigInteger.valueOf(wraps).shiftLeft(wide ? 128 : 64));
    if (output == Storage.FLOAT64) {
      Raw.putDouble(value, sum.doubleValue() / divisor);
      return true;
    }
    BigInteger result =
        new BigDecimal(sum)
            .divide(BigDecimal.valueOf(divisor), addedScale, RoundingMode.HALF_UP)
            .unscaledValue();
    if (result.abs().compareTo(bound) >= 0) {
      if (call.function() == AggregateCall.Function.TRY_SUM
          || call.function() == AggregateCall.Function.TRY_AVG) {
        return false;
      }
      throw new WeirException(
          ErrorCode.ARITHMETIC_OVERFLOW,
          "%s overflows %s. Cast its argument to a wider type, or to double."
              .formatted(call.sql(), call.type()));
    }
    put(value, result.longValue(), result.shiftRight(64).longValue());
    return true;
  }

  private void put(long value, long low, long high) {
    Raw.putLong(value, low);
    if (output == Storage.INT128) {
      Raw.putLong(value + 8, high);
    }
  }
}
