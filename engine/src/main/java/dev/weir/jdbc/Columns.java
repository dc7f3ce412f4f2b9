package dev.weir.jdbc;

import dev.weir.types.DataType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Map;

/** Describes a result's columns. */
abstract class Columns extends JdbcObject implements ResultSetMetaData {
  private static final Map<String, Object> ANSWERS =
      Map.of(
          "isAutoIncrement",
          false,
          "isSearchable",
          true,
          "isCurrency",
          false,
          "isReadOnly",
          true,
          "isWritable",
          false,
          "isDefinitelyWritable",
          false,
          "getSchemaName",
          "",
          "getTableName",
          "",
          "getCatalogName",
          "");
  private static final Completion<Columns> COMPLETE =
      new Completion<>(Columns.class, method -> ANSWERS.get(method.getName()));

  /** Clients make a column as wide as it says, and most strings are far below their limit. */
  private static final int TEXT_WIDTH = 40;

  private final StructType schema;

  Columns(StructType schema) {
    this.schema = schema;
  }

  static ResultSetMetaData of(StructType schema) {
    return COMPLETE.create(schema);
  }

  private StructField field(int column) throws SQLException {
    return schema.field(SqlErrors.index("column", column, schema.size()));
  }

  @Override
  public int getColumnCount() {
    return schema.size();
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    DataType.Kind kind = field(column).dataType().kind();
    // A sign, a point and perhaps an exponent come on top of the digits.
    return Math.clamp(
        getPrecision(column) + (kind.isFloating() ? 9 : kind.isNumeric() ? 2 : 0), 5, TEXT_WIDTH);
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return field(column).name();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return getColumnName(column);
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return JdbcTypes.code(field(column).dataType());
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return JdbcTypes.name(field(column).dataType());
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return JdbcTypes.javaClass(field(column).dataType()).getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return JdbcTypes.precision(field(column).dataType());
  }

  @Override
  public int getScale(int column) throws SQLException {
    return JdbcTypes.scale(field(column).dataType());
  }

  @Override
  public int isNullable(int column) throws SQLException {
    return field(column).nullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return field(column).dataType().kind().isNumeric();
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return getColumnType(column) == Types.VARCHAR;
  }
}
