package dev.weir.jdbc;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlTimes;
import dev.weir.expressions.function.Casts;
import dev.weir.planner.sql.Sql;
import dev.weir.session.Session;
import dev.weir.session.arguments.Argument;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.List;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what a caller binds to a parameter into a constant. Nothing is lost on the way. */
@SuppressWarnings("JavaUtilDate") // JDBC takes it.
final class BoundArguments {
  private BoundArguments() {}

  /** The zone is that in which the {@code java.sql} classes show their dates and times. */
  static Argument of(@Nullable Object value, Supplier<TimeZone> zone) throws SQLException {
    return switch (value) {
      case Time _ ->
          throw SqlErrors.of(ErrorCode.UNSUPPORTED, "No column type holds a time of day.");
      case Date day -> day(SqlTimes.local(day, zone.get()).toLocalDate(), zone.get());
      case java.util.Date time ->
          new Argument(
              Literal.of(SqlTimes.instant(time)),
              Literal.of(SqlTimes.local(time, zone.get())),
              false);
      case Calendar calendar -> of(calendar.getTime(), calendar::getTimeZone);
      case OffsetDateTime time -> of(time.toInstant(), zone);
      case ZonedDateTime time -> of(time.toInstant(), zone);
      case UUID id -> of(id.toString(), zone);
      case NestedCells.Cell cell -> cell.argument();
      case Array array -> of(array.getArray(), zone);
      case Object[] none when none.length == 0 && !none.getClass().equals(Object[].class) ->
          Argument.of(Literal.of(none));
      case Object[] elements -> of(Arrays.asList(elements), zone);
      case Collection<?> elements -> {
        List<Argument> members = new ArrayList<>();
        for (Object element : elements) {
          members.add(of(element, zone));
        }
        yield array(members, DataTypes.NullType);
      }
      case null, default -> Argument.of(Literal.of(value));
    };
  }

  private static Argument day(LocalDate day, TimeZone zone) {
    return new Argument(
        Literal.of(SqlTimes.instant(SqlTimes.date(day, zone))), Literal.of(day), true);
  }

  /** Returns an array of elements of a type that SQL names, such as {@code integer}. */
  static Argument array(String typeName, @Nullable Object[] elements, Session session)
      throws SQLException {
    DataType type = Sql.type(typeName);
    List<Argument> members = new ArrayList<>();
    for (Object element : elements) {
      Argument member = as(of(element, TimeZone::getDefault), JdbcTypes.code(type), session);
      members.add(type.equals(DataTypes.TimestampNTZType) ? Argument.of(member.local()) : member);
    }
    return array(members, type);
  }

  /** Takes the type of the elements, for when all of them are null. */
  private static Argument array(List<Argument> members, DataType otherwise) {
    return new Argument(
        Argument.array(members.stream().map(Argument::instant).toList(), otherwise),
        Argument.array(members.stream().map(Argument::local).toList(), otherwise),
        members.stream().anyMatch(Argument::isDay));
  }

  /** Converts a value to one of {@link Types}. One that Weir has no type for changes nothing. */
  static Argument as(Argument given, int jdbcType, Session session) throws SQLException {
    DataType type = JdbcTypes.find(jdbcType).orElse(null);
    Object value = given.usual().value();
    if (type == null || value == null) {
      return type == null ? given : Argument.of(new Literal(null, type));
    } else if (jdbcType == Types.TIMESTAMP_WITH_TIMEZONE) {
      return Argument.of(cast(given.instant(), type, session));
    } else if (JdbcTypes.code(type) == JdbcTypes.code(given.usual().type())) {
      // JDBC has no names for a decimal's size, or for a timestamp without a zone.
      return given;
    } else if (type.kind().isNumeric() && (value instanceof Number || value instanceof String)) {
      return Argument.of(Literal.of(number(value, type)));
    }
    Literal local = cast(given.local(), type, session);
    if (given.isDay() && jdbcType == Types.TIMESTAMP) {
      return new Argument(
          given.instant(), cast(given.local(), DataTypes.TimestampNTZType, session), false);
    }
    return Argument.of(local);
  }

  private static Literal cast(Literal value, DataType type, Session session) {
    return session.evaluate(session.zone().bind(() -> Casts.cast(value, type)));
  }

  private static Object number(Object value, DataType type) throws SQLException {
    Object converted = CellValues.convert(value, JdbcTypes.javaClass(type), TimeZone::getDefault);
    if (type.kind().isIntegral()
        && CellValues.convert(value, BigDecimal.class, TimeZone::getDefault)
                .stripTrailingZeros()
                .scale()
            > 0) {
      throw SqlErrors.of(
          ErrorCode.ARITHMETIC_OVERFLOW,
          "The fraction of " + value + " does not fit the type " + type + ".");
    }
    return converted;
  }
}
