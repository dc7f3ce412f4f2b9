package dev.weir.expressions.eval;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.expressions.ParameterValues;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The range, with both its ends, to which a condition holds one column that is stored as integers.
 */
public record IntegerBounds(int column, long least, long greatest) {
  /** Returns the bounds that some conditions give with no parameter. */
  public static List<IntegerBounds> ofConstants(List<Expression> conditions) {
    return conditions.stream()
        .flatMap(condition -> Expressions.conjuncts(condition).stream())
        .filter(conjunct -> !Expressions.hasParameter(conjunct) && !excludes(conjunct))
        .flatMap(conjunct -> Stream.ofNullable(of(conjunct, new ParameterValues())))
        .toList();
  }

  /** Returns whether a conjunct is a {@code <>}, which passes the values outside its bounds. */
  static boolean excludes(Expression conjunct) {
    return conjunct instanceof Call call && call.is(Builtin.NOT_EQUAL);
  }

  IntegerBounds and(IntegerBounds other) {
    return new IntegerBounds(
        column, Math.max(least, other.least), Math.min(greatest, other.greatest));
  }

  /** Returns the bounds that a conjunct gives, or null if it gives none. */
  static @Nullable IntegerBounds of(Expression conjunct, ParameterValues parameters) {
    if (!(conjunct instanceof Call call
        && call.arguments().size() == 2
        && call.argument(0) instanceof ColumnRef column
        && call.argument(1).type().equals(column.type()))) {
      return null;
    }
    OptionalLong stored =
        switch (call.argument(1)) {
          case Literal literal -> stored(literal);
          case Parameter slot -> stored(parameters.get(slot));
          case Call cast
              when cast.is(Builtin.CAST)
                  && cast.argument(0) instanceof Parameter slot
                  && widens(slot.type(), cast.type()) ->
              stored(parameters.get(slot));
          default -> OptionalLong.empty();
        };
    if (stored.isEmpty()) {
      return null;
    }
    long value = stored.getAsLong();
    boolean atAnEnd = value == Long.MIN_VALUE || value == Long.MAX_VALUE;
    return atAnEnd
        ? null
        : switch (call.function()) {
          case Builtin.EQUAL, Builtin.NOT_EQUAL -> new IntegerBounds(column.index(), value, value);
          case Builtin.LESS -> new IntegerBounds(column.index(), Long.MIN_VALUE, value - 1);
          case Builtin.LESS_OR_EQUAL -> new IntegerBounds(column.index(), Long.MIN_VALUE, value);
          case Builtin.GREATER -> new IntegerBounds(column.index(), value + 1, Long.MAX_VALUE);
          case Builtin.GREATER_OR_EQUAL -> new IntegerBounds(column.index(), value, Long.MAX_VALUE);
          default -> null;
        };
  }

  private static boolean widens(DataType from, DataType to) {
    return from.kind().isIntegral()
        && to.kind().isIntegral()
        && Storage.of(from).width() <= Storage.of(to).width();
  }

  /**
   * Returns the column of integers that a conjunct compares with a constant or a parameter, or else
   * -1.
   */
  static int comparedColumn(Expression conjunct) {
    return conjunct instanceof Call call
            && call.function() instanceof Builtin operator
            && operator.isComparison()
            && call.argument(0) instanceof ColumnRef column
            && Expressions.columns(call.argument(1)).isEmpty()
            && Storage.of(column.type()).fitsLong()
        ? column.index()
        : -1;
  }

  private static OptionalLong stored(Literal literal) {
    return switch (literal.value()) {
      case BigDecimal number when Storage.of(literal.type()) == Storage.INT64 ->
          OptionalLong.of(
              number.movePointRight(((DecimalType) literal.type()).scale()).longValueExact());
      case Number number when literal.type().kind().isIntegral() ->
          OptionalLong.of(number.longValue());
      case Boolean flag -> OptionalLong.of(flag ? 1 : 0);
      case LocalDate date -> OptionalLong.of(date.toEpochDay());
      case Instant instant -> OptionalLong.of(Values.micros(instant));
      case LocalDateTime time -> OptionalLong.of(Values.micros(time.toInstant(ZoneOffset.UTC)));
      case null, default -> OptionalLong.empty();
    };
  }
}
