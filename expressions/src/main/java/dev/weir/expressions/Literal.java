package dev.weir.expressions;

import dev.weir.expressions.text.TextFormatter;
import dev.weir.expressions.time.Zone;
import dev.weir.types.CalendarInterval;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A constant.
 *
 * @param value null, or an object of the class that {@link DataTypes} lists for the type
 */
public record Literal(@Nullable Object value, DataType type) implements Expression {
  public static final Literal NULL = new Literal(null, DataTypes.NullType);
  public static final Literal TRUE = new Literal(true, DataTypes.BooleanType);
  public static final Literal FALSE = new Literal(false, DataTypes.BooleanType);

  /** Returns a Java value as a constant of the type that suits it. */
  public static Literal of(@Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    DataType type = JavaValues.typeOf(value);
    return new Literal(JavaValues.convert(value, type), type);
  }

  @Override
  public boolean nullable() {
    return value == null;
  }

  /** Returns the value as the name of a result column shows it: strings have no quotes. */
  public String label() {
    return value instanceof String text ? text : sql();
  }

  @Override
  public String sql() {
    return switch (value) {
      case null -> "NULL";
      case String text -> "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
      case byte[] bytes -> "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
      case Temporal _ ->
          SqlText.type(type) + " '" + TextFormatter.format(type, value, Zone.current()) + "'";
      case CalendarInterval _ -> "INTERVAL '" + TextFormatter.format(value) + "'";
      default -> TextFormatter.format(type, value, Zone.current());
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Literal that
        && type.equals(that.type)
        && Objects.deepEquals(value, that.value);
  }

  @Override
  public int hashCode() {
    return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
  }
}
