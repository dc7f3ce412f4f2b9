package dev.weir.expressions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.function.Casts;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArithmeticTest extends EvaluationFixture {
  private static final List<String> OPERATORS = List.of("+", "-", "*", "/", "%", "pmod", "div");

  private final Random random = new Random(7);

  private DecimalType decimalType() {
    int precision = 1 + random.nextInt(38);
    return new DecimalType(precision, random.nextInt(precision + 1));
  }

  private Literal decimal(DecimalType type) {
    BigInteger bound =
        BigInteger.TEN.pow(
            random.nextBoolean() ? type.precision() : 1 + random.nextInt(type.precision()));
    BigInteger digits =
        random.nextInt(6) == 0
            ? bound.subtract(BigInteger.ONE)
            : new BigInteger(130, random).mod(bound);
    return new Literal(
        new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale()), type);
  }

  private static BigDecimal model(String operator, BigDecimal left, BigDecimal right) {
    return switch (operator) {
      case "+" -> left.add(right);
      case "-" -> left.subtract(right);
      case "*" -> left.multiply(right);
      case "/" -> left.divide(right, 60, RoundingMode.DOWN);
      case "div" -> left.divide(right, 0, RoundingMode.DOWN);
      case "%" -> left.remainder(right);
      default ->
          left.remainder(right).signum() < 0
              ? left.remainder(right).add(right).remainder(right)
              : left.remainder(right);
    };
  }

  private static Object fit(BigDecimal exact, DataType type) {
    if (type instanceof DecimalType decimal) {
      BigDecimal rounded = exact.setScale(decimal.scale(), RoundingMode.HALF_UP);
      return rounded.precision() <= decimal.precision() ? rounded : ErrorCode.ARITHMETIC_OVERFLOW;
    }
    BigInteger whole = exact.toBigInteger();
    return whole.bitLength() < 8 * Storage.of(type).width()
        ? integer(whole.longValue(), type)
        : ErrorCode.ARITHMETIC_OVERFLOW;
  }

  private static Object integer(long value, DataType type) {
    return switch (type.kind()) {
      case TINYINT -> (byte) value;
      case SMALLINT -> (short) value;
      case INT -> (int) value;
      default -> value;
    };
  }

  private void check(String operator, Literal left, Literal right) {
    BigDecimal divisor = new BigDecimal(right.sql());
    Expression call = call(operator, left, right);
    Object expected =
        divisor.signum() == 0 && OPERATORS.indexOf(operator) > 2
            ? ErrorCode.DIVIDE_BY_ZERO
            : fit(model(operator, new BigDecimal(left.sql()), divisor), call.type());
    assertThat(outcome(() -> call)).as("%s as %s", call.sql(), call.type()).isEqualTo(expected);
    if (expected instanceof ErrorCode) {
      assertThat(Expressions.isHarmless(call)).as(call.sql()).isFalse();
    }
  }

  @Test
  void decimalsAgreeWithBigDecimal() {
    for (int round = 0; round < 100; round++) {
      DecimalType left = decimalType();
      DecimalType right = decimalType();
      for (int row = 0; row < 30; row++) {
        for (String operator : OPERATORS) {
          check(operator, decimal(left), decimal(right));
        }
      }
    }
  }

  @Test
  void decimalsCastRoundAndCompareAsBigDecimalDoes() {
    for (int round = 0; round < 60; round++) {
      DecimalType from = decimalType();
      DecimalType to = decimalType();
      for (int row = 0; row < 30; row++) {
        Literal number = decimal(from);
        BigDecimal exact = (BigDecimal) number.value();
        for (DataType type : List.of(to, DataTypes.LongType, DataTypes.ShortType)) {
          assertThat(outcome(() -> Casts.cast(number, type)))
              .as("%s to %s", exact, type)
              .isEqualTo(fit(exact, type));
        }
        assertThat(outcome(() -> Casts.cast(Literal.of(exact.toString()), to)))
            .isEqualTo(fit(exact, to) instanceof BigDecimal fits ? fits : ErrorCode.INVALID_CAST);
        assertThat(value(Casts.cast(number, DataTypes.StringType)))
            .isEqualTo(exact.toPlainString());
        assertThat(
                value(Casts.cast(call("positive", call("negative", number)), DataTypes.DoubleType)))
            .isEqualTo(exact.negate().doubleValue());
        int places = random.nextInt(12) - 4;
        Expression rounded = call("round", number, places);
        assertThat(outcome(() -> rounded))
            .isEqualTo(fit(exact.setScale(places, RoundingMode.HALF_UP), rounded.type()));
        Literal other = decimal(from);
        assertThat(value("<", number, other))
            .isEqualTo(exact.compareTo((BigDecimal) other.value()) < 0);
        assertThat(value("abs", number)).isEqualTo(exact.abs());
      }
    }
  }

  @Test
  void integersOverflowExactlyAtTheirBounds() {
    for (DataType type :
        List.of(
            DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType)) {
      long most = Long.MAX_VALUE >> (64 - 8 * Storage.of(type).width());
      List<Literal> edges =
          Stream.of(0L, 1L, -1L, 2L, -7L, most, most / 2 + 1, -most, -most - 1)
              .map(edge -> new Literal(integer(edge, type), type))
              .toList();
      for (Literal left : edges) {
        for (Literal right : edges) {
          List.of("+", "-", "*", "%", "div").forEach(operator -> check(operator, left, right));
          assertThat(value("<=", left, right))
              .isEqualTo(Long.parseLong(left.sql()) <= Long.parseLong(right.sql()));
        }
        assertThat(outcome(() -> call("negative", left)))
            .isEqualTo(fit(new BigDecimal(left.sql()).negate(), type));
      }
    }
    assertThat(List.of(value("pmod", -7, 3), value("pmod", -7.5, 2.0), value("/", 7, 2)))
        .containsExactly(2, 0.5, 3.5);
  }

  @Test
  void doublesRoundAsTheirTextDoes() {
    for (int round = 0; round < 3000; round++) {
      double number = (random.nextInt(2_000_000) - 1_000_000) / Math.pow(10, random.nextInt(-9, 7));
      int places = random.nextInt(-2, 6);
      BigDecimal expected = BigDecimal.valueOf(number).setScale(places, RoundingMode.HALF_UP);
      assertThat(value("round", number, places))
          .as("%s, %d", number, places)
          .isEqualTo(expected.doubleValue());
      assertThat(cast(number, new DecimalType(30, 2)))
          .isEqualTo(BigDecimal.valueOf(number).setScale(2, RoundingMode.HALF_UP));
    }
  }

  @Test
  void typesFollowSpark() {
    ColumnRef price = column(0, new DecimalType(15, 2));
    ColumnRef wide = column(1, new DecimalType(38, 18));
    assertThat(
            Stream.of(
                    call("*", price, call("-", 1, price)),
                    call("/", price, price),
                    call("*", wide, wide),
                    call("+", price, column(2, DataTypes.LongType)),
                    call("round", price, 1),
                    call("+", 1, 1f),
                    call("+", 1, "1"),
                    call("+", price, "1"),
                    call("div", price, 2))
                .map(expression -> expression.type().simpleString()))
        .containsExactly(
            "decimal(32,4)",
            "decimal(33,18)",
            "decimal(38,6)",
            "decimal(23,2)",
            "decimal(15,1)",
            "double",
            "bigint",
            "double",
            "bigint");
  }

  @Test
  void errorsNameTheExpressionAndTheValues() {
    Batch input = batch(List.of(DataTypes.IntegerType), List.of(List.of(1, Integer.MAX_VALUE)));
    assertThatThrownBy(() -> evaluate(call("+", column(0, DataTypes.IntegerType), 1), input))
        .hasMessage("[ARITHMETIC_OVERFLOW] `(c0 + 1)` overflows int for 2147483647 and 1.");
    assertThatThrownBy(() -> call("+", true, 1))
        .hasMessageContaining("[TYPE_MISMATCH] `(true + 1)` needs numbers");
    assertThatThrownBy(() -> call("uper", "a")).hasMessageContaining("Did you mean `upper`?");
  }
}
