package dev.weir.jdbc;

import dev.weir.expressions.JavaValues;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.types.SimpleType;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Weir's types as JDBC describes them. */
final class JdbcTypes {
  private JdbcTypes() {}

  static int code(DataType type) {
    return switch (type.kind()) {
      case VOID -> Types.NULL;
      case BOOLEAN -> Types.BOOLEAN;
      case TINYINT -> Types.TINYINT;
      case SMALLINT -> Types.SMALLINT;
      case INT -> Types.INTEGER;
      case BIGINT -> Types.BIGINT;
      case FLOAT -> Types.REAL;
      case DOUBLE -> Types.DOUBLE;
      case DECIMAL -> Types.DECIMAL;
      case STRING -> Types.VARCHAR;
      case BINARY -> Types.VARBINARY;
      case DATE -> Types.DATE;
      case ARRAY -> Types.ARRAY;
      case STRUCT -> Types.STRUCT;
      case MAP -> Types.JAVA_OBJECT;
      case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> Types.OTHER;
      case TIMESTAMP, TIMESTAMP_NTZ -> Types.TIMESTAMP;
    };
  }

  /** Returns a type of each family, and of the decimals the widest. */
  static Stream<DataType> all() {
    return Stream.of(DataType.Kind.values())
        .filter(kind -> kind != DataType.Kind.VOID && !kind.isNested() && !kind.isInterval())
        .map(kind ->
            kind == DataType.Kind.DECIMAL
                ? new DecimalType(DecimalType.MAX_PRECISION, 18)
                : new SimpleType(kind));
  }

  /** Returns the type that holds the values of one of {@link Types}. */
  static Optional<DataType> find(int code) {
    int own =
        switch (code) {
          case Types.BIT -> Types.BOOLEAN;
          case Types.FLOAT -> Types.DOUBLE;
          case Types.NUMERIC -> Types.DECIMAL;
          case Types.CHAR,
              Types.NCHAR,
              Types.NVARCHAR,
              Types.LONGVARCHAR,
              Types.LONGNVARCHAR,
              Types.CLOB,
              Types.NCLOB ->
              Types.VARCHAR;
          case Types.BINARY, Types.LONGVARBINARY, Types.BLOB -> Types.VARBINARY;
          case Types.TIMESTAMP_WITH_TIMEZONE -> Types.TIMESTAMP;
          default -> code;
        };
    return all().filter(type -> code(type) == own).findFirst();
  }

  static String name(DataType type) {
    return type.kind().isNested()
        ? type.simpleString()
        : type.kind().isInterval()
            ? type.simpleString().toUpperCase(Locale.ROOT)
            : type.kind().name();
  }

  /** Returns the class of what {@code getObject} gives. */
  static Class<?> javaClass(DataType type) {
    return switch (type.kind()) {
      case VOID -> Object.class;
      case BOOLEAN -> Boolean.class;
      case TINYINT -> Byte.class;
      case SMALLINT -> Short.class;
      case INT -> Integer.class;
      case BIGINT -> Long.class;
      case FLOAT -> Float.class;
      case DOUBLE -> Double.class;
      case DECIMAL -> BigDecimal.class;
      case STRING -> String.class;
      case BINARY -> byte[].class;
      case DATE -> Date.class;
      case ARRAY -> java.sql.Array.class;
      case STRUCT -> java.sql.Struct.class;
      case MAP -> Map.class;
      case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL ->
          JavaValues.classOf(type.kind());
      case TIMESTAMP, TIMESTAMP_NTZ -> Timestamp.class;
    };
  }

  /** Returns the most digits of a number, or characters of anything else. */
  static int precision(DataType type) {
    return switch (type.kind()) {
      case VOID, BOOLEAN -> 1;
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case FLOAT -> 7;
      case INT, DATE -> 10;
      case DOUBLE -> 15;
      case YEAR_MONTH_INTERVAL -> 38;
      case DAY_TIME_INTERVAL -> 51;
      case CALENDAR_INTERVAL -> 95;
      case BIGINT -> 19;
      case TIMESTAMP, TIMESTAMP_NTZ -> 26;
      case DECIMAL -> ((DecimalType) type).precision();
      case STRING, BINARY, ARRAY, MAP, STRUCT -> 256 << 20;
    };
  }

  static int scale(DataType type) {
    return type instanceof DecimalType decimal
        ? decimal.scale()
        : code(type) == Types.TIMESTAMP ? 6 : 0;
  }
}
