package dev.weir.jdbc;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ParameterValues;
import dev.weir.planner.physical.Query;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Statement;
import dev.weir.runtime.prepared.ReusablePlan;
import dev.weir.runtime.profiling.QueryProfile;
import dev.weir.session.ChangeCall;
import dev.weir.session.Prepared;
import dev.weir.session.arguments.Argument;
import dev.weir.tables.InputTable;
import dev.weir.tables.Table;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SQL whose parameters are constants of their values' types. A single query or change is planned
 * only once.
 */
abstract class WeirPreparedStatement extends StreamSetters {
  private static final Completion<WeirPreparedStatement> COMPLETE =
      new Completion<>(WeirPreparedStatement.class);

  private final String sql;
  private final @Nullable Argument[] values;
  private final String[] names;
  private final ParameterValues given = new ParameterValues();
  private final Rows rows = new Rows();
  private final ChangeCall changes;

  WeirPreparedStatement(WeirConnection connection, String sql) {
    super(connection);
    this.sql = connection.session.withVariables(sql);
    changes = new ChangeCall(connection.session, rows::input);
    values = new Argument[Sql.parameterCount(this.sql)];
    names =
        IntStream.rangeClosed(1, values.length).mapToObj(Integer::toString).toArray(String[]::new);
  }

  static WeirPreparedStatement open(WeirConnection connection, String sql) {
    return COMPLETE.create(connection, sql);
  }

  /** Sets the values of a call, and returns the text's prepared form, or null if it has none. */
  private @Nullable Prepared prepare(@Nullable Argument[] arguments) throws SQLException {
    List<Literal> chosen = null;
    for (int at = 0; at < arguments.length; at++) {
      Argument value = requireNonNull(arguments[at]);
      if (chosen == null && value.isAmbiguous(zone().id())) {
        chosen = SqlErrors.translate(() -> connection.times.choose(sql, 0, withNulls(arguments)));
      }
      given.set(names[at], chosen == null ? value.usual() : chosen.get(at));
    }
    return SqlErrors.translate(() -> connection.session.prepared().remembered(sql, given))
        .orElse(null);
  }

  /** Runs a prepared query, or returns null if the text is something else. */
  private @Nullable ResultSet runPrepared(@Nullable Prepared query) throws SQLException {
    return query == null || query.isChange() || getLargeMaxRows() > 0
        ? null
        : rows(() -> query.call(given, rows));
  }

  private long change(Prepared prepared) throws SQLException {
    return change(() -> prepared.update(given, changes));
  }

  private synchronized long update(@Nullable Argument[] arguments) throws SQLException {
    Prepared prepared = prepare(arguments);
    return prepared != null && prepared.isChange() ? change(prepared) : update(script(arguments));
  }

  /** Takes a result. The batch of a small one is filled again once its result set is closed. */
  private final class Rows implements ReusablePlan.Collector<WeirResultSet> {
    private @Nullable HeapBatch batch;

    @Override
    public Table input(InputTable place) {
      throw place.missing();
    }

    @Override
    public HeapBatch batch(StructType schema) {
      if (batch == null || !batch.schema().equals(schema)) {
        batch = new HeapBatch(schema);
      }
      batch.truncate(0);
      return batch;
    }

    @Override
    public WeirResultSet finished(Supplier<QueryProfile> profile) {
      connection.session.queries().finishedDirectly(profile);
      return WeirResultSet.of(WeirPreparedStatement.this, requireNonNull(batch));
    }

    @Override
    public WeirResultSet schedule(Query query) {
      return WeirResultSet.of(
          WeirPreparedStatement.this,
          query.root().schema(),
          connection.session.queries().run(query));
    }
  }

  private void requireAllSet() throws SQLException {
    requireOpen();
    int unset = Arrays.asList(values).indexOf(null);
    if (unset >= 0) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT, "No value was given for parameter " + (unset + 1) + ".");
    }
  }

  private static List<Argument> withNulls(@Nullable Argument[] arguments) {
    return Stream.of(arguments).map(value -> value == null ? Argument.NULL : value).toList();
  }

  private List<Statement> parse(List<Literal> constants) {
    return connection.session.parse(sql, new Parameters(constants, Map.of()));
  }

  /** A parameter that has no value counts as a null. */
  private Supplier<List<Statement>> script(@Nullable Argument[] set) {
    List<Argument> arguments = withNulls(set);
    return () -> {
      List<Statement> script = parse(arguments.stream().map(Argument::usual).toList());
      if (arguments.stream().noneMatch(argument -> argument.isAmbiguous(zone().id()))) {
        return script;
      }
      // What a time means in one statement may depend on a table that the one before it makes.
      return new AbstractList<>() {
        @Override
        public Statement get(int index) {
          return parse(connection.times.choose(sql, index, arguments)).get(index);
        }

        @Override
        public int size() {
          return script.size();
        }
      };
    };
  }

  @Override
  public synchronized boolean execute() throws SQLException {
    requireAllSet();
    Prepared prepared = prepare(values);
    if (prepared != null && prepared.isChange()) {
      change(prepared);
      return false;
    }
    return runPrepared(prepared) != null || run(script(values));
  }

  @Override
  public synchronized ResultSet executeQuery() throws SQLException {
    requireAllSet();
    ResultSet result = runPrepared(prepare(values));
    return result == null ? query(script(values)) : result;
  }

  @Override
  public int executeUpdate() throws SQLException {
    return saturated(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    requireAllSet();
    return update(values);
  }

  @Override
  public void addBatch() throws SQLException {
    requireAllSet();
    @Nullable Argument[] copy = values.clone();
    batch.add(() -> update(copy));
  }

  /** Describes a query without running it. A parameter that has no value yet counts as a null. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    requireOpen();
    return SqlErrors.<@Nullable ResultSetMetaData>translate(() -> {
      List<Statement> script = script(values).get();
      return script.size() == 1 && script.getFirst() instanceof Statement.Rows rows
          ? Columns.of(connection.session.analyze(rows.query()).schema())
          : null;
    });
  }

  @Override
  public ParameterMetaData getParameterMetaData() {
    return Slots.COMPLETE.create(values.length);
  }

  /** A parameter takes a value of any type. */
  abstract static class Slots extends JdbcObject implements ParameterMetaData {
    private static final Map<String, Object> ANSWERS =
        Map.of(
            "getParameterType",
            Types.OTHER,
            "getParameterTypeName",
            "any",
            "getParameterClassName",
            Object.class.getName(),
            "getParameterMode",
            parameterModeIn,
            "isNullable",
            parameterNullable,
            "isSigned",
            true,
            "getPrecision",
            0,
            "getScale",
            0);
    private static final Completion<Slots> COMPLETE =
        new Completion<>(Slots.class, method -> ANSWERS.get(method.getName()));

    private final int count;

    Slots(int count) {
      this.count = count;
    }

    @Override
    public int getParameterCount() {
      return count;
    }
  }

  @Override
  public void clearParameters() {
    Arrays.fill(values, null);
  }

  private void set(int number, SqlErrors.Work<Argument> value) throws SQLException {
    requireOpen();
    values[SqlErrors.index("parameter", number, values.length)] = SqlErrors.translate(value);
  }

  private void set(int number, @Nullable Object value, @Nullable Calendar calendar)
      throws SQLException {
    set(
        number,
        () ->
            BoundArguments.of(
                value, calendar == null ? TimeZone::getDefault : calendar::getTimeZone));
  }

  @Override
  public void setObject(int number, @Nullable Object value) throws SQLException {
    switch (value) {
      case InputStream bytes -> setBinaryStream(number, bytes);
      case Reader text -> setCharacterStream(number, text);
      case Blob bytes -> setBlob(number, bytes);
      case Clob text -> setClob(number, text);
      case null, default -> set(number, value, null);
    }
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType) throws SQLException {
    setObject(number, value);
    convert(number, jdbcType);
  }

  /** A value that does not convert leaves the parameter with none. */
  private void convert(int number, int jdbcType) throws SQLException {
    Argument plain = requireNonNull(values[number - 1]);
    values[number - 1] = null;
    set(number, () -> BoundArguments.as(plain, jdbcType, connection.session));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType, int scaleOrLength)
      throws SQLException {
    switch (value) {
      case InputStream bytes -> setBinaryStream(number, bytes, scaleOrLength);
      case Reader text -> setCharacterStream(number, text, scaleOrLength);
      case null, default -> setObject(number, value);
    }
    convert(number, jdbcType);
    if (requireNonNull(values[number - 1]).usual().value() instanceof BigDecimal decimal
        && (jdbcType == Types.DECIMAL || jdbcType == Types.NUMERIC)) {
      setObject(number, decimal.setScale(scaleOrLength, RoundingMode.HALF_UP));
    }
  }

  @Override
  public void setObject(int number, @Nullable Object value, SQLType type) throws SQLException {
    setObject(number, value, code(type));
  }

  @Override
  public void setObject(int number, @Nullable Object value, SQLType type, int scaleOrLength)
      throws SQLException {
    setObject(number, value, code(type), scaleOrLength);
  }

  private static int code(SQLType type) throws SQLException {
    SqlErrors.require(type instanceof JDBCType, "The type must be one of JDBCType.");
    return type.getVendorTypeNumber();
  }

  @Override
  public void setArray(int number, java.sql.@Nullable Array value) throws SQLException {
    setObject(number, value);
  }

  /** Frameworks guess the type of a null, so it stays one that suits any use. */
  @Override
  public void setNull(int number, int jdbcType) throws SQLException {
    set(number, () -> Argument.NULL);
  }

  @Override
  public void setNull(int number, int jdbcType, String typeName) throws SQLException {
    setNull(number, jdbcType);
  }

  @Override
  public void setDate(int number, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    set(number, value, calendar);
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    set(number, value, calendar);
  }

  @Override
  public void setBoolean(int number, boolean value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setByte(int number, byte value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setShort(int number, short value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setInt(int number, int value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setLong(int number, long value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setFloat(int number, float value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setDouble(int number, double value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setBigDecimal(int number, @Nullable BigDecimal value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setString(int number, @Nullable String value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setNString(int number, @Nullable String value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setBytes(int number, byte @Nullable [] value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setDate(int number, @Nullable Date value) throws SQLException {
    setObject(number, value);
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value) throws SQLException {
    setObject(number, value);
  }
}
