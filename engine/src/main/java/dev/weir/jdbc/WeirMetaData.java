package dev.weir.jdbc;

import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.Functions;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.QueryTree;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import dev.weir.types.StructType;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists tables, views and their columns. There are no catalogs, schemas, keys or procedures. */
abstract class WeirMetaData extends JdbcObject implements DatabaseMetaData {
  private static final Pattern TRUE =
      Pattern.compile(
          "allTablesAreSelectable|nullsAreSortedLow|nullPlusNonNullIsNull|storesMixedCase(Quoted)?Identifiers|supports(ColumnAliasing|TableCorrelationNames"
              + "|ExpressionsInOrderBy|OrderByUnrelated|GroupBy.*|LikeEscapeClause|MultipleResultSets|NonNullableColumns|.*OuterJoins"
              + "|SubqueriesIn(Comparisons|Exists|Ins)|CorrelatedSubqueries|Union(All)?|BatchUpdates|Open.*Across.*)");

  private static final Map<String, Object> ANSWERS =
      Map.ofEntries(
          Map.entry("getDatabaseProductName", "Weir"),
          Map.entry("getDriverName", "Weir"),
          Map.entry("getDatabaseProductVersion", WeirDriver.VERSION),
          Map.entry("getDriverVersion", WeirDriver.VERSION),
          Map.entry("getDatabaseMajorVersion", WeirDriver.version(0)),
          Map.entry("getDriverMajorVersion", WeirDriver.version(0)),
          Map.entry("getDatabaseMinorVersion", WeirDriver.version(1)),
          Map.entry("getDriverMinorVersion", WeirDriver.version(1)),
          Map.entry("getJDBCMajorVersion", 4),
          Map.entry("getJDBCMinorVersion", 2),
          Map.entry("getIdentifierQuoteString", "`"),
          Map.entry("getSearchStringEscape", "\\"),
          Map.entry("getCatalogSeparator", "."),
          Map.entry("getSQLStateType", sqlStateSQL),
          Map.entry("getResultSetHoldability", ResultSet.HOLD_CURSORS_OVER_COMMIT));

  private static final Completion<WeirMetaData> COMPLETE =
      new Completion<>(WeirMetaData.class, WeirMetaData::answer);

  private static final String TABLE = "TABLE_CAT TABLE_SCHEM TABLE_NAME ";
  private static final String KEYS =
      "PKTABLE_CAT PKTABLE_SCHEM PKTABLE_NAME PKCOLUMN_NAME FKTABLE_CAT FKTABLE_SCHEM FKTABLE_NAME FKCOLUMN_NAME #KEY_SEQ #UPDATE_RULE #DELETE_RULE FK_NAME PK_NAME #DEFERRABILITY";

  private final WeirConnection connection;

  WeirMetaData(WeirConnection connection) {
    this.connection = connection;
  }

  static DatabaseMetaData of(WeirConnection connection) {
    return COMPLETE.create(connection);
  }

  /** To JDBC, false is no such feature, 0 is no known limit, and empty text is no such words. */
  private static @Nullable Object answer(Method method) {
    return switch (method.getReturnType().getSimpleName()) {
      case "boolean" -> TRUE.matcher(method.getName()).matches();
      case "int" -> ANSWERS.getOrDefault(method.getName(), 0);
      case "String" -> ANSWERS.getOrDefault(method.getName(), "");
      default -> null;
    };
  }

  /** A column is a string, or an int if # comes before its name, or a boolean if ? does. */
  private ResultSet rows(String columns, List<@Nullable Object[]> rows) throws SQLException {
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

  private static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }

  private boolean matches(String name, @Nullable String pattern) throws SQLException {
    return pattern == null
        || SqlErrors.translate(() ->
                connection.session.evaluate(
                    Functions.call("ilike", Literal.of(name), Literal.of(pattern))))
            .equals(Literal.TRUE);
  }

  private List<String> tables(@Nullable String pattern) throws SQLException {
    connection.requireOpen();
    List<String> names = new ArrayList<>();
    for (String name : SqlErrors.translate(() -> connection.session.catalog().viewNames())) {
      if (matches(name, pattern)) {
        names.add(name);
      }
    }
    return names;
  }

  @Override
  public ResultSet getTables(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      String @Nullable [] types)
      throws SQLException {
    List<@Nullable Object[]> found = new ArrayList<>();
    for (String type : List.of("TABLE", "VIEW")) {
      for (String name : tables(table)) {
        if (connection.session.catalog().isView(name) == type.equals("VIEW")
            && (types == null || Arrays.asList(types).contains(type))) {
          found.add(row(null, null, name, type));
        }
      }
    }
    return rows(
        TABLE
            + "TABLE_TYPE REMARKS TYPE_CAT TYPE_SCHEM TYPE_NAME SELF_REFERENCING_COL_NAME REF_GENERATION",
        found);
  }

  @Override
  public ResultSet getColumns(
      @Nullable String catalog,
      @Nullable String schema,
      @Nullable String table,
      @Nullable String column)
      throws SQLException {
    List<@Nullable Object[]> found = new ArrayList<>();
    for (String name : tables(table)) {
      int position = 0;
      for (StructField field : columns(name)) {
        position++;
        DataType type = field.dataType();
        if (matches(field.name(), column)) {
          found.add(
              row(
                  null,
                  null,
                  name,
                  field.name(),
                  JdbcTypes.code(type),
                  JdbcTypes.name(type),
                  JdbcTypes.precision(type),
                  null,
                  JdbcTypes.scale(type),
                  10,
                  field.nullable() ? columnNullable : columnNoNulls,
                  null,
                  null,
                  null,
                  null,
                  null,
                  position,
                  field.nullable() ? "YES" : "NO",
                  null,
                  null,
                  null,
                  null,
                  "NO",
                  "NO"));
        }
      }
    }
    return rows(
        TABLE
            + "COLUMN_NAME #DATA_TYPE TYPE_NAME #COLUMN_SIZE #BUFFER_LENGTH #DECIMAL_DIGITS #NUM_PREC_RADIX #NULLABLE REMARKS COLUMN_DEF"
            + " #SQL_DATA_TYPE #SQL_DATETIME_SUB #CHAR_OCTET_LENGTH #ORDINAL_POSITION IS_NULLABLE SCOPE_CATALOG SCOPE_SCHEMA SCOPE_TABLE"
            + " #SOURCE_DATA_TYPE IS_AUTOINCREMENT IS_GENERATEDCOLUMN",
        found);
  }

  /** A view whose tables are gone has no columns, and must not hide the others'. */
  private List<StructField> columns(String table) {
    try {
      return connection
          .session
          .analyze(new QueryTree.Named(List.of(table), Position.NONE))
          .schema()
          .fields();
    } catch (WeirException _) {
      return List.of();
    }
  }

  @Override
  public ResultSet getTableTypes() throws SQLException {
    return rows("TABLE_TYPE", List.of(row("TABLE"), row("VIEW")));
  }

  @Override
  public ResultSet getTypeInfo() throws SQLException {
    return rows(
        "TYPE_NAME #DATA_TYPE #PRECISION LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS #NULLABLE ?CASE_SENSITIVE #SEARCHABLE ?UNSIGNED_ATTRIBUTE"
            + " ?FIXED_PREC_SCALE ?AUTO_INCREMENT LOCAL_TYPE_NAME #MINIMUM_SCALE #MAXIMUM_SCALE #SQL_DATA_TYPE #SQL_DATETIME_SUB #NUM_PREC_RADIX",
        JdbcTypes.all()
            .sorted(Comparator.comparingInt(JdbcTypes::code))
            .<@Nullable Object[]>map(type ->
                row(
                    JdbcTypes.name(type),
                    JdbcTypes.code(type),
                    JdbcTypes.precision(type),
                    null,
                    null,
                    null,
                    typeNullable,
                    type.equals(DataTypes.StringType),
                    typeSearchable,
                    false,
                    false,
                    false,
                    null,
                    0,
                    type instanceof DecimalType ? DecimalType.MAX_PRECISION : JdbcTypes.scale(type),
                    null,
                    null,
                    10))
            .toList());
  }

  @Override
  public boolean supportsResultSetType(int type) {
    return type == ResultSet.TYPE_FORWARD_ONLY;
  }

  @Override
  public boolean supportsResultSetConcurrency(int type, int concurrency) {
    return supportsResultSetType(type) && concurrency == ResultSet.CONCUR_READ_ONLY;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return connection.isReadOnly();
  }

  @Override
  public String getURL() {
    return connection.url;
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public ResultSet getCatalogs() throws SQLException {
    return rows("TABLE_CAT", List.of());
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return rows("TABLE_SCHEM TABLE_CATALOG", List.of());
  }

  @Override
  public ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
    return rows(TABLE + "COLUMN_NAME #KEY_SEQ PK_NAME", List.of());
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
  public ResultSet getIndexInfo(
      String catalog, String schema, String table, boolean unique, boolean approximate)
      throws SQLException {
    return rows(
        TABLE
            + "?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE #ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC #CARDINALITY #PAGES FILTER_CONDITION",
        List.of());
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
  public ResultSet getSchemas(String catalog, String schema) throws SQLException {
    return getSchemas();
  }
}
