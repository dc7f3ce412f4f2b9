package dev.weir.jdbc;

import dev.weir.errors.WeirException;
import dev.weir.expressions.Literal;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.planner.syntax.Limits;
import dev.weir.planner.syntax.Statement;
import dev.weir.planner.syntax.TableName;
import dev.weir.session.SessionCatalog;
import dev.weir.session.commands.CatalogReports;
import dev.weir.tables.TableIndex;
import dev.weir.tables.live.TableView;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.DecimalType;
import dev.weir.types.StructField;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.RowIdLifetime;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists tables, views, columns, keys, indexes, types and functions. There are no catalogs or
 * procedures, and schemas only where a session has a warehouse or has made one.
 */
abstract class WeirMetaData extends EmptyListings {
  private static final Pattern TRUE =
      Pattern.compile(
          "allTablesAreSelectable|nullsAreSortedLow|nullPlusNonNullIsNull|storesMixedCase(Quoted)?Identifiers|supports(ColumnAliasing|TableCorrelationNames"
              + "|ExpressionsInOrderBy|OrderByUnrelated|GroupBy.*|LikeEscapeClause|MultipleResultSets|NonNullableColumns|.*OuterJoins"
              + "|SubqueriesIn(Comparisons|Exists|Ins)|CorrelatedSubqueries|Union(All)?|BatchUpdates|Open.*Across.*|SchemasIn(DataManipulation|TableDefinitions))");

  /** The words that cannot be a bare alias here, and that SQL:2003 does not reserve. */
  private static final String KEYWORDS =
      "ANTI,CLUSTER,DISTRIBUTE,DIV,ILIKE,LIMIT,MINUS,OFFSET,REGEXP,RLIKE,SEMI,SORT";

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
          Map.entry("getCatalogTerm", "catalog"),
          Map.entry("getSchemaTerm", "schema"),
          Map.entry("getProcedureTerm", "procedure"),
          Map.entry("getSQLKeywords", KEYWORDS),
          Map.entry("getNumericFunctions", functions("arithmetic|mathematics|bits")),
          Map.entry("getStringFunctions", functions("strings|patterns|encodings.*")),
          Map.entry("getTimeDateFunctions", functions(".*date.*")),
          Map.entry("getSystemFunctions", functions("conditions.*|rows")),
          Map.entry("getMaxColumnsInSelect", Limits.COLUMNS),
          Map.entry("getMaxColumnsInTable", Limits.COLUMNS),
          Map.entry("getMaxStatementLength", Limits.SQL_CHARACTERS),
          Map.entry("getSQLStateType", sqlStateSQL),
          Map.entry("getResultSetHoldability", ResultSet.HOLD_CURSORS_OVER_COMMIT));

  private static final Completion<WeirMetaData> COMPLETE =
      new Completion<>(WeirMetaData.class, WeirMetaData::answer);

  WeirMetaData(WeirConnection connection) {
    super(connection);
  }

  static DatabaseMetaData of(WeirConnection connection) {
    return COMPLETE.create(connection);
  }

  /** Returns the names of the functions in the families that match a pattern. */
  private static Stream<String> functionNames(String families) {
    return Functions.families().entrySet().stream()
        .filter(family -> family.getKey().matches(families))
        .flatMap(family -> family.getValue().stream())
        .filter(name -> name.matches("\\w+"))
        .distinct()
        .sorted();
  }

  private static String functions(String families) {
    return functionNames(families).collect(Collectors.joining(","));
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

  private static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }

  private boolean matches(String name, @Nullable String pattern) throws SQLException {
    return pattern == null
        || pattern.equals("%")
        || SqlErrors.translate(() ->
                connection.session.evaluate(
                    Functions.call("ilike", Literal.of(name), Literal.of(pattern))))
            .equals(Literal.TRUE);
  }

  /**
   * Functions and temporary views have no catalog or schema, though SQL takes {@code default} for
   * the latter.
   */
  private boolean isHere(@Nullable String catalog, @Nullable String schema) throws SQLException {
    return matches("", catalog) && (matches("", schema) || matches("default", schema));
  }

  private @Nullable String schemaOf(SessionCatalog.Listed table) throws SQLException {
    return table.schema().isEmpty() || connection.schemas().isEmpty() ? null : table.schema();
  }

  private List<SessionCatalog.Listed> tables(
      @Nullable String catalog, @Nullable String schema, @Nullable String pattern)
      throws SQLException {
    List<String> schemas = connection.schemas();
    Set<SessionCatalog.Listed> found = new LinkedHashSet<>();
    for (String name : schemas.isEmpty() ? List.of(TableName.DEFAULT_SCHEMA) : schemas) {
      for (SessionCatalog.Listed table :
          SqlErrors.translate(() -> connection.session.catalog().list(name))) {
        boolean isWithin =
            (table.schema().isEmpty() || schemas.isEmpty())
                ? isHere(catalog, schema)
                : (matches("", catalog) && matches(name, schema));
        // With no schemas, a table that a view hides could not be told from it.
        boolean isHidden =
            schemas.isEmpty()
                && !table.schema().isEmpty()
                && connection.session.catalog().isView(table.name());
        if (isWithin && !isHidden && matches(table.name(), pattern)) {
          found.add(table);
        }
      }
    }
    return found.stream()
        .sorted(
            Comparator.comparing(
                    (SessionCatalog.Listed table) -> schemas.isEmpty() ? "" : table.schema())
                .thenComparing(SessionCatalog.Listed::name))
        .toList();
  }

  @Override
  public ResultSet getSchemas() throws SQLException {
    return getSchemas(null, null);
  }

  @Override
  public ResultSet getSchemas(@Nullable String catalog, @Nullable String schema)
      throws SQLException {
    List<@Nullable Object[]> found = new ArrayList<>();
    for (String name : connection.schemas()) {
      if (matches("", catalog) && matches(name, schema)) {
        found.add(row(name, null));
      }
    }
    return rows("TABLE_SCHEM TABLE_CATALOG", found);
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
      for (SessionCatalog.Listed each : tables(catalog, schema, table)) {
        if (each.sort().isView() == type.equals("VIEW")
            && (types == null || Arrays.asList(types).contains(type))) {
          found.add(row(null, schemaOf(each), each.name(), type, each.comment()));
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
    for (SessionCatalog.Listed each : tables(catalog, schema, table)) {
      int position = 0;
      String owner = schemaOf(each);
      for (Statement.Column declared : columns(each)) {
        StructField field = declared.field();
        position++;
        DataType type = field.dataType();
        if (matches(field.name(), column)) {
          found.add(
              row(
                  null,
                  owner,
                  each.name(),
                  field.name(),
                  JdbcTypes.code(type),
                  JdbcTypes.name(type),
                  declared.length() > 0 ? declared.length() : JdbcTypes.precision(type),
                  null,
                  JdbcTypes.scale(type),
                  10,
                  field.nullable() ? columnNullable : columnNoNulls,
                  declared.comment(),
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
  private List<Statement.Column> columns(SessionCatalog.Listed table) {
    try {
      return new CatalogReports(connection.session)
          .columns(
              table.schema().isEmpty()
                  ? TableName.of(table.name())
                  : TableName.of(table.schema(), table.name()));
    } catch (WeirException _) {
      return List.of();
    }
  }

  private Optional<TableView> stored(
      @Nullable String catalog, @Nullable String schema, @Nullable String table)
      throws SQLException {
    connection.requireOpen();
    SessionCatalog names = connection.session.catalog();
    return table == null || !matches("", catalog)
        ? Optional.empty()
        : names
            .table(
                schema == null || schema.isEmpty() || schema.equals("%")
                    ? TableName.of(table)
                    : TableName.of(schema, table))
            .map(found -> found.live().view());
  }

  @Override
  public ResultSet getPrimaryKeys(@Nullable String catalog, @Nullable String schema, String table)
      throws SQLException {
    List<@Nullable Object[]> found = new ArrayList<>();
    stored(catalog, schema, table)
        .map(view -> view.table().shape())
        .ifPresent(shape -> {
          for (int column : shape.key()) {
            found.add(
                row(
                    null,
                    null,
                    shape.name(),
                    shape.schema().field(column).name(),
                    found.size() + 1));
          }
        });
    found.sort(Comparator.comparing(row -> String.valueOf(row[3])));
    return rows(TABLE + "COLUMN_NAME #KEY_SEQ PK_NAME", found);
  }

  @Override
  public ResultSet getIndexInfo(
      @Nullable String catalog,
      @Nullable String schema,
      String table,
      boolean unique,
      boolean approximate)
      throws SQLException {
    List<@Nullable Object[]> found = new ArrayList<>();
    stored(catalog, schema, table)
        .ifPresent(view ->
            view.indexes().stream()
                .filter(index -> index.isKey() || !unique)
                .sorted(
                    Comparator.comparing((TableIndex index) -> !index.isKey())
                        .thenComparing(TableIndex::name))
                .forEach(index -> {
                  for (int at = 0; at < index.columns().size(); at++) {
                    found.add(
                        row(
                            null,
                            null,
                            view.table().shape().name(),
                            !index.isKey(),
                            null,
                            index.name(),
                            (int) tableIndexOther,
                            at + 1,
                            view.schema().field(index.columns().get(at)).name(),
                            "A"));
                  }
                }));
    return rows(
        TABLE
            + "?NON_UNIQUE INDEX_QUALIFIER INDEX_NAME #TYPE #ORDINAL_POSITION COLUMN_NAME ASC_OR_DESC #CARDINALITY #PAGES FILTER_CONDITION",
        found);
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
                    literalPrefix(type),
                    literalPrefix(type) == null ? null : "'",
                    type instanceof DecimalType ? "precision,scale" : null,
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

  private static @Nullable String literalPrefix(DataType type) {
    return switch (type.kind()) {
      case STRING -> "'";
      case BINARY -> "X'";
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> JdbcTypes.name(type) + " '";
      default -> null;
    };
  }

  @Override
  public ResultSet getFunctions(
      @Nullable String catalog, @Nullable String schema, @Nullable String function)
      throws SQLException {
    List<@Nullable Object[]> found = new ArrayList<>();
    for (String name : isHere(catalog, schema) ? functionNames(".*").toList() : List.<String>of()) {
      if (matches(name, function)) {
        found.add(row(null, null, name, null, functionNoTable, name));
      }
    }
    return rows(
        "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS #FUNCTION_TYPE SPECIFIC_NAME", found);
  }

  @Override
  public RowIdLifetime getRowIdLifetime() {
    return RowIdLifetime.ROWID_UNSUPPORTED;
  }

  @Override
  public boolean supportsTransactionIsolationLevel(int level) {
    return level == Connection.TRANSACTION_NONE;
  }

  @Override
  public boolean supportsResultSetHoldability(int holdability) {
    return holdability == connection.getHoldability();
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
}
