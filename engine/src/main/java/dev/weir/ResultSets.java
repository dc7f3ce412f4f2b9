package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** Reads another database's JDBC results. */
final class ResultSets {
  private ResultSets() {}

  /** Returns the columns that hold a result's values. */
  static StructType schema(ResultSetMetaData result) throws SQLException {
    List<StructField> fields = new ArrayList<>();
    for (int column = 1; column <= result.getColumnCount(); column++) {
      fields.add(new StructField(result.getColumnLabel(column), type(result, column), true));
    }
    return new StructType(fields);
  }

  /** An unsigned integer takes the next wider type. */
  private static DataType type(ResultSetMetaData result, int column) throws SQLException {
    return switch (result.getColumnType(column)) {
      case Types.BOOLEAN, Types.BIT -> DataTypes.BooleanType;
      case Types.TINYINT, Types.SMALLINT -> DataTypes.IntegerType;
      case Types.INTEGER -> result.isSigned(column) ? DataTypes.IntegerType : DataTypes.LongType;
      case Types.BIGINT -> result.isSigned(column) ? DataTypes.LongType : new DecimalType(20, 0);
      case Types.REAL -> DataTypes.FloatType;
      case Types.FLOAT, Types.DOUBLE -> DataTypes.DoubleType;
      case Types.DECIMAL, Types.NUMERIC -> decimal(result, column);
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB,
          Types.NULL ->
          DataTypes.StringType;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> DataTypes.BinaryType;
      case Types.DATE -> DataTypes.DateType;
      case Types.TIMESTAMP ->
          result.getColumnTypeName(column).equalsIgnoreCase("timestamptz")
              ? DataTypes.TimestampType
              : DataTypes.TimestampNTZType;
      case Types.TIMESTAMP_WITH_TIMEZONE -> DataTypes.TimestampType;
      default -> throw unsupported(result, column);
    };
  }

  private static DataType decimal(ResultSetMetaData result, int column) throws SQLException {
    int precision = result.getPrecision(column);
    int scale = result.getScale(column);
    if (precision < 1 || precision > DecimalType.MAX_PRECISION || scale < 0 || scale > precision) {
      throw unsupported(result, column);
    }
    return new DecimalType(precision, scale);
  }

  private static WeirException unsupported(ResultSetMetaData result, int column)
      throws SQLException {
    return new WeirException(
        ErrorCode.UNSUPPORTED,
        "No column type holds every value of `%s`, a %s. Cast it in the query that makes it."
            .formatted(result.getColumnLabel(column), result.getColumnTypeName(column)));
  }

  /** Adds a value of the current row, as a column of some kind takes it. */
  static void copy(ResultSet result, int column, DataType.Kind kind, RowWriter into)
      throws SQLException {
    Object value =
        switch (kind) {
          case BOOLEAN -> result.getBoolean(column);
          case TINYINT -> result.getByte(column);
          case SMALLINT -> result.getShort(column);
          case INT -> result.getInt(column);
          case BIGINT -> result.getLong(column);
          case FLOAT -> result.getFloat(column);
          case DOUBLE -> result.getDouble(column);
          case DECIMAL -> result.getBigDecimal(column);
          case STRING, VOID -> result.getString(column);
          case BINARY -> result.getBytes(column);
          case DATE -> result.getObject(column, LocalDate.class);
          case TIMESTAMP_NTZ -> result.getObject(column, LocalDateTime.class);
          case TIMESTAMP -> result.getObject(column, OffsetDateTime.class);
          case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL, ARRAY, MAP, STRUCT ->
              result.getObject(column);
        };
    switch (result.wasNull() ? null : value) {
      case null -> into.addNull();
      case Long number -> into.add(number.longValue());
      case Integer number -> into.add(number.intValue());
      case Double number -> into.add(number.doubleValue());
      case String text -> into.add(text);
      case OffsetDateTime time -> into.add(time.toInstant());
      default -> into.add(value);
    }
  }
}
