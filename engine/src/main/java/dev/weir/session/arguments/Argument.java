package dev.weir.session.arguments;

import dev.weir.expressions.JavaValues;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Coercion;
import dev.weir.types.ArrayType;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.vectors.NestedValue;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The value of a JDBC parameter. A {@code java.sql.Timestamp} or {@code Date} is both an instant
 * and a time on the clocks of some zone; which of them is meant depends on where the statement uses
 * it.
 *
 * @param instant the value where it meets a {@code timestamp}
 * @param local the value where it meets a {@code timestamp_ntz} or a {@code date}
 * @param isDay whether it is a date, and so is local where it meets neither
 */
public record Argument(Literal instant, Literal local, boolean isDay) {
  public static final Argument NULL = of(Literal.NULL);

  public static Argument of(Literal value) {
    return new Argument(value, value, false);
  }

  /**
   * Returns a caller's value as a constant. A collection is an array of the type that suits all its
   * elements.
   */
  public static Literal constant(@Nullable Object value) {
    return value instanceof Collection<?> elements
        ? array(elements.stream().map(Argument::constant).toList(), DataTypes.NullType)
        : Literal.of(value);
  }

  /** Takes the type of the elements, for when all of them are null. */
  public static Literal array(List<Literal> elements, DataType otherwise) {
    DataType common = DataTypes.NullType;
    List<@Nullable Object> values = new ArrayList<>();
    for (Literal element : elements) {
      // Elements with nothing in common are refused as they are converted.
      common = Objects.requireNonNullElse(Coercion.common(common, element.type()), common);
      values.add(element.value());
    }
    DataType type = new ArrayType(common.equals(DataTypes.NullType) ? otherwise : common);
    return new Literal(JavaValues.convert(values, type), type);
  }

  /** Returns the value where nothing says which is meant. */
  public Literal usual() {
    return isDay ? local : instant;
  }

  /**
   * Returns whether the two readings are different times, as they never are if the session has the
   * zone of the value.
   */
  public boolean isAmbiguous(ZoneId session) {
    return !instant.equals(local)
        && !Objects.deepEquals(instant(instant.value(), session), instant(local.value(), session));
  }

  private static @Nullable Object instant(@Nullable Object value, ZoneId zone) {
    return switch (value) {
      case LocalDate day -> day.atStartOfDay(zone).toInstant();
      case LocalDateTime time -> time.atZone(zone).toInstant();
      case NestedValue array ->
          array.members().stream().map(member -> instant(member, zone)).toArray();
      case null, default -> value;
    };
  }
}
