package dev.weir.jdbc;

import dev.weir.types.DataTypes;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listings of what Weir does not have: no rows, under the columns that JDBC specifies. */
abstract class EmptyListings extends JdbcObject implements DatabaseMetaData {
  static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String KEYS =
      "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY";
  private static final String GRANT = "GRANTOR GRANTEE PRIVILEGE IS_GRANTABLE";
  private static final String ROW_COLUMNS =
      "#SCOPE COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #PSEUDO_COLUMN";

  final WeirConnection connection;

  EmptyListings(WeirConnection connection) {
    this.connection = connection;
  }

  /** A column is a string, or an int if # comes before its name, or a boolean if ? does. */
  ResultSet rows(String columns, List<@Nullable Object[]> rows) throws SQLException {
    connection.requireOpen();
    List<StructField> fields =
        Stream.of(columns.split(" "))
            .map(name ->
                new StructField(
                    name.replaceFirst("[#?]", ""),
                    name.startsWith("#")
                        ? DataTypes.IntegerType
                        : name.startsWith("?") ? DataTypes.BooleanType : DataTypes.StringType,
                    true))
            .toList();
    return WeirResultSet.of(
        new StructType(fields),
        rows.stream().<@Nullable Object[]>map(row -> Arrays.copyOf(row, fields.size())).toList());
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return rows("TABLE_CAT", List.of());
  }

  @Override
  public ResultSet getImportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return rows(KEYS, List.of());
  }

  @Override
  public ResultSet getExportedKeys(String catalog, String schema, String table)
      throws SQLException {
    return rows(KEYS, List.of());
  }

  @Override
  public ResultSet getProcedures(String catalog, String schema, String name) throws SQLException {
    return rows(
        "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS #PROCEDURE_TYPE SPECIFIC_NAME",
        List.of());
  }

  @Override
  public ResultSet getUDTs(String catalog, String schema, String name, int[] types)
      throws SQLException {
    return rows(
        "TYPE_CAT TYPE_SCHEM TYPE_NAME CLASS_NAME #DATA_TYPE REMARKS #BASE_TYPE", List.of());
  }

  @Override
  public ResultSet getProcedureColumns(
      String catalog, String schema, String procedure, String column) throws SQLException {
    return rows(
        "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH #SCALE #RADIX #NULLABLE REMARKS"
            + " COLUMN_DEF #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME",
        List.of());
  }

  @Override
  public ResultSet getFunctionColumns(String catalog, String schema, String function, String column)
      throws SQLException {
    return rows(
        "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME COLUMN_NAME #COLUMN_TYPE #DATA_TYPE TYPE_NAME #PRECISION #LENGTH #SCALE #RADIX #NULLABLE REMARKS"
            + " #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SPECIFIC_NAME",
        List.of());
  }

  @Override
  public ResultSet getCrossReference(
      String parentCatalog,
      String parentSchema,
      String parent,
      String catalog,
      String schema,
      String table)
      throws SQLException {
    return rows(KEYS, List.of());
  }

  @Override
  public ResultSet getTablePrivileges(String catalog, String schema, String table)
      throws SQLException {
    return rows(TABLE + GRANT, List.of());
  }

  @Override
  public ResultSet getColumnPrivileges(String catalog, String schema, String table, String column)
      throws SQLException {
    return rows(TABLE + "COLUMN_NAME " + GRANT, List.of());
  }

  @Override
  public ResultSet getBestRowIdentifier(
      String catalog, String schema, String table, int scope, boolean nullable)
      throws SQLException {
    return rows(ROW_COLUMNS, List.of());
  }

  @Override
  public ResultSet getVersionColumns(String catalog, String schema, String table)
      throws SQLException {
    return rows(ROW_COLUMNS, List.of());
  }

  @Override
  public ResultSet getPseudoColumns(String catalog, String schema, String table, String column)
      throws SQLException {
    return rows(
        TABLE
            + "COLUMN_NAME #DATA_TYPE #COLUMN_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX COLUMN_USAGE REMARKS #CHAR_OCTET_LENGTH IS_NULLABLE",
        List.of());
  }

  @Override
  public ResultSet getSuperTables(String catalog, String schema, String table) throws SQLException {
    return rows(TABLE + "SUPERTABLE_NAME", List.of());
  }

  @Override
  public ResultSet getSuperTypes(String catalog, String schema, String type) throws SQLException {
    return rows(
        "TYPE_CAT TYPE_SCHEM TYPE_NAME SUPERTYPE_CAT SUPERTYPE_SCHEM SUPERTYPE_NAME", List.of());
  }

  @Override
  public ResultSet getAttributes(String catalog, String schema, String type, String attribute)
      throws SQLException {
    return rows(
        "TYPE_CAT TYPE_SCHEM TYPE_NAME ATTR_NAME #DATA_TYPE ATTR_TYPE_NAME #ATTR_SIZE #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE REMARKS ATTR_DEF"
            + " #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE #SOURCE_DATA_TYPE",
        List.of());
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return rows("NAME #MAX_LEN DEFAULT_VALUE DESCRIPTION", List.of());
  }
}
