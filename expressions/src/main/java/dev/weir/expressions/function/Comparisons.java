package dev.weir.expressions.function;

import dev.weir.core.Cancellation;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.ScalarEvaluator;
import dev.weir.expressions.kernel.Site;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.ArrayList;
import java.util.List;

/** The comparison operators. NaN equals itself and is above every number, and -0.0 equals 0.0. */
public final class Comparisons {
  private Comparisons() {}

  public static List<Definition> functions() {
    return List.of(
        comparison(Builtin.EQUAL, true, false, false),
        comparison(Builtin.NOT_EQUAL, true, false, true),
        comparison(Builtin.LESS, false, false, false),
        comparison(Builtin.GREATER_OR_EQUAL, false, false, true),
        comparison(Builtin.GREATER, false, true, false),
        comparison(Builtin.LESS_OR_EQUAL, false, true, true),
        new Definition(Builtin.NULL_SAFE_EQUAL, 2, 2, Comparisons::resolve, Comparisons::nullSafe)
            .comparing(),
        Definition.alias("equal_null", "<=>"),
        Definition.rewrite("between", 3, 3, Comparisons::between));
  }

  private static Definition comparison(
      Builtin function, boolean equality, boolean swapped, boolean negated) {
    return Definition.scalar(
            function,
            2,
            2,
            all -> resolve(equality ? all : withWholeBound(all.ordered(), swapped)),
            call ->
                operation(
                    equality && hasShortConstant(call)
                        ? Storage.INT128
                        : Storage.of(call.argument(0).type()),
                    equality,
                    swapped,
                    negated ? 1 : 0))
        .comparing();
  }

  /**
   * A string equals one that lies within its view just when the two views are the same 16 bytes.
   */
  private static boolean hasShortConstant(Call call) {
    return call.argument(1) instanceof Literal(String text, DataType _)
        && text.length() <= Views.INLINE
        && Utf8.encode(text, 0) <= Views.INLINE;
  }

  /**
   * Integers get straight code: the JIT may not inline a branch that other types have made rare.
   */
  private static Scalar operation(Storage storage, boolean equality, boolean swapped, int flip) {
    return switch (storage) {
      case INT8, INT16, INT32, INT64 ->
          equality
              ? new SameInteger(storage.width(), flip)
              : new LessInteger(storage.width(), swapped, flip);
      default -> new Compare(storage, equality, swapped, flip);
    };
  }

  private record SameInteger(int width, int flip) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      long difference = Raw.get(first, width) ^ Raw.get(second, width);
      Raw.putByte(out, (byte) ((~(difference | -difference) >>> 63) ^ flip));
      return true;
    }
  }

  private record LessInteger(int width, boolean swapped, int flip) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      long left = Raw.get(swapped ? second : first, width);
      long right = Raw.get(swapped ? first : second, width);
      long difference = left - right;
      long overflow = width < 8 ? 0 : (left ^ right) & (difference ^ left);
      Raw.putByte(out, (byte) (((difference ^ overflow) >>> 63) ^ flip));
      return true;
    }
  }

  /**
   * An integer and a constant with many places have no common type that keeps every digit, and
   * rounding the constant could change the answer. So it becomes the whole number that gives the
   * same answers, as in Spark: {@code n < 2.01} is {@code n < 3}.
   *
   * @param swapped whether the operator is {@code >} or {@code <=}
   */
  private static Arguments withWholeBound(Arguments arguments, boolean swapped) {
    for (int side = 0; side < 2; side++) {
      Expression bound = arguments.get(side);
      DataType other = arguments.type(1 - side);
      if ((bound instanceof Literal || bound instanceof Parameter)
          && bound.type() instanceof DecimalType decimal
          && other.kind().isIntegral()
          && Coercion.asDecimal(other).precision() + decimal.scale() > DecimalType.MAX_PRECISION) {
        List<Expression> operands = new ArrayList<>(arguments.all());
        operands.set(side, arguments.apply(swapped == (side == 0) ? "ceil" : "floor", bound));
        return arguments.with(arguments.function(), operands);
      }
    }
    return arguments;
  }

  private static Call resolve(Arguments arguments) {
    List<Expression> operands = arguments.all();
    if (Coercion.meetAsDecimals(arguments.type(0), arguments.type(1))) {
      operands =
          List.of(
              Coercion.decimalOperand(operands.get(0)), Coercion.decimalOperand(operands.get(1)));
    }
    return arguments.call(
        DataTypes.BooleanType, NestedKeys.of(arguments.unifyByPosition(operands)));
  }

  private static Expression between(Arguments arguments) {
    Expression value = arguments.repeated(0, 2);
    return Expressions.and(
        List.of(
            arguments.apply(">=", value, arguments.get(1)),
            arguments.apply("<=", value, arguments.get(2))));
  }

  /** Returns a long that orders as the value does, for any storage of up to 8 bytes. */
  public static long key(Storage storage, long value) {
    if (storage == Storage.FLOAT64 || storage == Storage.FLOAT32) {
      // Adding zero turns -0.0 into 0.0, and toLongBits gives every NaN the same, highest, bits.
      long bits =
          Double.doubleToLongBits(
              Numbers.getFloating(value, storage == Storage.FLOAT64 ? 8 : 4) + 0.0);
      return bits ^ (bits >> 63 >>> 1);
    }
    if (storage == Storage.INT64 || storage == Storage.INT32) {
      return storage == Storage.INT64 ? Raw.getLong(value) : Raw.getInt(value);
    }
    return storage == Storage.INT16 ? Raw.getShort(value) : Raw.getByte(value);
  }

  /** Returns 1 or 0, with no branch on the answer for fixed widths. */
  public static long equal(Storage storage, long left, long right) {
    if (storage == Storage.VIEW) {
      return Views.equal(left, right) ? 1 : 0;
    }
    long difference =
        storage == Storage.INT128
            ? (Raw.getLong(left) ^ Raw.getLong(right))
                | (Raw.getLong(left + 8) ^ Raw.getLong(right + 8))
            : key(storage, left) ^ key(storage, right);
    return ~(difference | -difference) >>> 63;
  }

  public static long less(Storage storage, long left, long right) {
    if (storage == Storage.VIEW) {
      return (long) Views.compare(left, right) >>> 63;
    }
    if (storage == Storage.INT128) {
      long leftHigh = Raw.getLong(left + 8);
      long rightHigh = Raw.getLong(right + 8);
      long lowLess = (long) Long.compareUnsigned(Raw.getLong(left), Raw.getLong(right)) >>> 63;
      return less(leftHigh, rightHigh) | (lowLess & ~less(rightHigh, leftHigh));
    }
    return less(key(storage, left), key(storage, right));
  }

  /** The sign of the difference, corrected where the subtraction overflows. */
  public static long less(long left, long right) {
    long difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >>> 63;
  }

  private record Compare(Storage storage, boolean equality, boolean swapped, int flip)
      implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      long answer =
          equality
              ? equal(storage, first, second)
              : less(storage, swapped ? second : first, swapped ? first : second);
      Raw.putByte(out, (byte) (answer ^ flip));
      return true;
    }
  }

  private static Evaluator nullSafe(Call call, CompileContext context) {
    Storage storage = Storage.of(call.argument(0).type());
    Vector result = new Vector(call.type(), context.workspace());
    if (!call.argument(0).nullable() || !call.argument(1).nullable()) {
      // The value under the null that plain equality gives is false.
      Evaluator plain = new ScalarEvaluator(call, operation(storage, true, false, 0), context);
      return input -> {
        Raw.copy(plain.evaluate(input).values(), result.start(input.size()), input.size());
        return result;
      };
    }
    Evaluator first = context.compile(call.argument(0));
    Evaluator second = context.compile(call.argument(1));
    Cancellation cancellation = context.workspace().cancellation();
    return input -> {
      Vector left = first.evaluate(input);
      Vector right = second.evaluate(input);
      long out = result.start(input.size());
      for (int row = 0, size = input.size(); row < size; row++) {
        // The values under two nulls are both zero, and so equal.
        long offset = (long) row * storage.width();
        if (storage == Storage.VIEW) {
          Views.checkIfLong(left.values() + offset, cancellation);
        }
        long same = equal(storage, left.values() + offset, right.values() + offset);
        Numbers.putFlag(out + row, same != 0 && left.isNull(row) == right.isNull(row));
      }
      return result;
    };
  }
}
