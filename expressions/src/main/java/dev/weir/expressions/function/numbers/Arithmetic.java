package dev.weir.expressions.function.numbers;

import static dev.weir.expressions.Effect.MAY_FAIL;
import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_ON_ERROR;
import static dev.weir.expressions.Nulls.STRICT;
import static dev.weir.expressions.function.Coercion.width;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.decimal.WideInteger;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.function.Coercion;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.Numbers;
import dev.weir.expressions.kernel.Scalar;
import dev.weir.expressions.kernel.Site;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataType.Kind;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import java.util.List;

/** The arithmetic operators: their types, and their work on integers and floating point. */
public final class Arithmetic {
  enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    QUOTIENT,
    REMAINDER,
    POSITIVE_REMAINDER;

    boolean divides() {
      return this != ADD && this != SUBTRACT && this != MULTIPLY;
    }
  }

  private Arithmetic() {}

  public static List<Definition> functions() {
    return List.of(
        binary(Builtin.ADD, Operator.ADD),
        binary(Builtin.SUBTRACT, Operator.SUBTRACT),
        binary(Builtin.MULTIPLY, Operator.MULTIPLY),
        binary(function("/", STRICT, MAY_FAIL), Operator.DIVIDE),
        binary(function("div", STRICT, MAY_FAIL), Operator.QUOTIENT),
        binary(Builtin.REMAINDER, Operator.REMAINDER),
        binary(Builtin.POSITIVE_REMAINDER, Operator.POSITIVE_REMAINDER),
        Definition.alias("mod", "%"),
        lenient("try_add", "+", Operator.ADD),
        lenient("try_subtract", "-", Operator.SUBTRACT),
        lenient("try_multiply", "*", Operator.MULTIPLY),
        lenient("try_divide", "/", Operator.DIVIDE),
        lenient("try_mod", "%", Operator.REMAINDER),
        sign("negative", false),
        sign("abs", true),
        Definition.rewrite("positive", 1, 1, arguments -> arguments.number(0)));
  }

  private static Definition binary(ScalarFunction function, Operator operator) {
    return Definition.scalar(
        function,
        2,
        2,
        arguments -> resolve(operator, arguments),
        call -> operation(operator, call));
  }

  private static Definition lenient(String name, String symbol, Operator operator) {
    return Definition.scalar(
        function(name, NULL_ON_ERROR, PURE),
        2,
        2,
        arguments -> {
          Call strict = (Call) arguments.apply(symbol, arguments.all());
          List<Expression> operands =
              strict.arguments().stream().map(operand -> leniently(operand, arguments)).toList();
          return arguments.call(strict.type(), operands);
        },
        call -> operation(operator, call));
  }

  /** Makes the casts that were added to an argument give null instead of failing. */
  private static Expression leniently(Expression operand, Arguments given) {
    return !given.all().contains(operand) && operand instanceof Call cast && cast.is(Builtin.CAST)
        ? Casts.cast(leniently(cast.argument(0), given), cast.type(), true)
        : operand;
  }

  private static Expression resolve(Operator operator, Arguments arguments) {
    if (Coercion.isTime(arguments.type(0)) || Coercion.isTime(arguments.type(1))) {
      return shiftDate(operator, arguments);
    }
    List<Expression> operands = operands(operator, arguments);
    Expression left = operands.get(0);
    Expression right = operands.get(1);
    DataType type = left.type();
    boolean fallible = type.kind().isIntegral();
    if (type instanceof DecimalType first) {
      DecimalType result =
          DecimalArithmetic.resultType(operator, first, (DecimalType) right.type());
      type = operator == Operator.QUOTIENT ? DataTypes.LongType : result;
      fallible =
          operator == Operator.QUOTIENT
              || operator == Operator.POSITIVE_REMAINDER
              || result.precision() == DecimalType.MAX_PRECISION;
    }
    if (operator.divides()) {
      boolean safeDivisor =
          right instanceof Literal(Number value, DataType _) && value.doubleValue() > 0;
      fallible = !safeDivisor || (fallible && left.type() instanceof DecimalType);
    }
    return arguments.call(type, left, right).failsOnlyIf(fallible);
  }

  private static List<Expression> operands(Operator operator, Arguments arguments) {
    DataType left = arguments.type(0);
    DataType right = arguments.type(1);
    if (Coercion.meetAsDecimals(left, right)) {
      return List.of(
          Coercion.decimalOperand(arguments.get(0)), Coercion.decimalOperand(arguments.get(1)));
    }
    DataType type = Coercion.common(left, right);
    if (type == null || !(type.kind().isNumeric() || type.kind() == Kind.VOID)) {
      throw arguments.mismatch("needs numbers, not " + left + " and " + right);
    }
    if (operator == Operator.QUOTIENT && type.kind().isFloating()) {
      throw arguments.mismatch("needs integers or decimals, not " + left + " and " + right);
    }
    // A string must first be a number of the other operand's kind, even if they meet as doubles.
    DataType common = type;
    List<Expression> numbers =
        arguments.all().stream()
            .map(operand ->
                operand.type().kind() == Kind.STRING ? Casts.cast(operand, common) : operand)
            .toList();
    if (operator == Operator.QUOTIENT && type.kind() != Kind.DECIMAL) {
      type = DataTypes.LongType;
    } else if (type.kind() == Kind.VOID
        || (operator == Operator.DIVIDE && type.kind() != Kind.DECIMAL)) {
      type = DataTypes.DoubleType;
    }
    return List.of(Casts.cast(numbers.get(0), type), Casts.cast(numbers.get(1), type));
  }

  /** A date plus or minus a number of days. */
  private static Expression shiftDate(Operator operator, Arguments arguments) {

    int date = operator == Operator.ADD && arguments.type(1).kind() == Kind.DATE ? 1 : 0;
    Kind days = arguments.type(1 - date).kind();
    if ((operator != Operator.ADD && operator != Operator.SUBTRACT)
        || arguments.type(date).kind() != Kind.DATE
        || !(days.isIntegral() || days == Kind.VOID)
        || days == Kind.BIGINT) {
      throw arguments.mismatch(
          "needs numbers, or a date and an int of days, not %s and %s"
              .formatted(arguments.type(0), arguments.type(1)));
    }
    return arguments.call(DataTypes.DateType, arguments.get(date), arguments.integer(1 - date));
  }

  private static Scalar operation(Operator operator, Call call) {
    DataType type = call.argument(0).type();
    if (type instanceof DecimalType) {
      return DecimalArithmetic.operation(operator, call);
    }
    return type.kind().isFloating()
        ? new Floating(operator, width(type))
        : new Integral(operator, width(type));
  }

  // Operators are told apart with == because the JIT folds that, and not a switch on an enum.
  private record Integral(Operator operator, int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      long left = Raw.get(first, width);
      long right = Raw.get(second, width);
      if (operator == Operator.ADD) {
        long sum = left + right;
        return Numbers.putExact(out, width, sum) && ((left ^ sum) & (right ^ sum)) >= 0;
      }
      if (operator == Operator.SUBTRACT) {
        long difference = left - right;
        return Numbers.putExact(out, width, difference)
            && ((left ^ right) & (left ^ difference)) >= 0;
      }
      if (operator == Operator.MULTIPLY) {
        long product = left * right;
        return Numbers.putExact(out, width, product)
            && (width < 8 || Math.multiplyHigh(left, right) == product >> 63);
      }
      return right == 0 ? site.fail(ErrorCode.DIVIDE_BY_ZERO) : divide(out, left, right);
    }

    private boolean divide(long out, long left, long right) {
      if (operator == Operator.QUOTIENT) {
        return Numbers.putExact(out, width, left / right)
            && (left != Long.MIN_VALUE || right != -1);
      }
      long remainder = left % right;
      // Spark's pmod adds a negative divisor too, wrapping at 32 bits or more, and divides again.
      if (operator == Operator.POSITIVE_REMAINDER && remainder < 0) {
        remainder = (width == 8 ? remainder + right : (int) (remainder + right)) % right;
      }
      return Numbers.putExact(out, width, remainder);
    }
  }

  private record Floating(Operator operator, int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      double left = Numbers.getFloating(first, width);
      double right = Numbers.getFloating(second, width);
      if (operator.divides() && right == 0) {
        return site.fail(ErrorCode.DIVIDE_BY_ZERO);
      }
      return Numbers.putFloating(out, width, compute(left, right));
    }

    private double compute(double left, double right) {
      if (operator == Operator.ADD || operator == Operator.SUBTRACT) {
        return operator == Operator.ADD ? left + right : left - right;
      }
      if (operator == Operator.MULTIPLY || operator == Operator.DIVIDE) {
        return operator == Operator.MULTIPLY ? left * right : left / right;
      }
      double remainder = left % right;
      if (operator == Operator.REMAINDER || !(remainder < 0)) {
        return remainder;
      }
      return (width == 8 ? remainder + right : (float) (remainder + right)) % right;
    }
  }

  private static Definition sign(String name, boolean absolute) {
    return Definition.scalar(
        function(name, STRICT, MAY_FAIL),
        1,
        1,
        arguments -> {
          Expression number = arguments.number(0);
          return arguments
              .call(number.type(), number)
              .failsOnlyIf(number.type().kind().isIntegral());
        },
        call -> new Sign(absolute, call.type().kind().isFloating(), width(call.type())));
  }

  private record Sign(boolean absolute, boolean floating, int width) implements Scalar {
    @Override
    public boolean apply(Site site, long out, long first, long second, long third) {
      if (floating) {
        double value = Numbers.getFloating(first, width);
        return Numbers.putFloating(out, width, absolute ? Math.abs(value) : -value);
      }
      if (width == 16) {
        WideInteger value = site.left().load(first, width);
        return value
            .negateIf(!absolute || value.isNegative())
            .store(out, DecimalType.MAX_PRECISION);
      }
      long value = Raw.get(first, width);
      return Numbers.putExact(out, width, absolute ? Math.abs(value) : -value)
          && value != Long.MIN_VALUE;
    }
  }
}
