package dev.weir.jdbc;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.function.Casts;
import dev.weir.expressions.table.InputTable;
import dev.weir.expressions.table.Table;
import dev.weir.planner.physical.Query;
import dev.weir.planner.sql.Parameters;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Statement;
import dev.weir.runtime.QueryProfile;
import dev.weir.runtime.ReadyQuery;
import dev.weir.session.Prepared;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * SQL whose parameters are constants of their values' types. A single query is planned only once.
 */
abstract class WeirPreparedStatement extends WeirStatement implements PreparedStatement {
  private static final Completion<WeirPreparedStatement> COMPLETE =
      new Completion<>(WeirPreparedStatement.class);

  private final String sql;
  private final @Nullable Literal[] values;
  private final String[] names;
  private final ParameterValues given = new ParameterValues();
  private final Rows rows = new Rows();

  WeirPreparedStatement(WeirConnection connection, String sql) {
    super(connection);
    this.sql = sql;
    values = new Literal[Sql.parameterCount(sql)];
    names =
        IntStream.rangeClosed(1, values.length).mapToObj(Integer::toString).toArray(String[]::new);
  }

  static WeirPreparedStatement open(WeirConnection connection, String sql) {
    return COMPLETE.create(connection, sql);
  }

  /** Runs the text as a prepared query, or returns null if it is something else. */
  private synchronized @Nullable ResultSet runPrepared() throws SQLException {
    requireAllSet();
    for (int at = 0; at < values.length; at++) {
      given.set(names[at], requireNonNull(values[at]));
    }
    Prepared query =
        SqlErrors.translate(() -> connection.session.prepared().remembered(sql, given))
            .orElse(null);

    return query == null || getLargeMaxRows() > 0 ? null : rows(() -> query.call(given, rows));
  }

  /** Takes a result. The batch of a small one is filled again once its result set is closed. */
  private final class Rows implements ReadyQuery.Collector<WeirResultSet> {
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
      connection.session.finishedDirectly(profile);
      return WeirResultSet.of(WeirPreparedStatement.this, requireNonNull(batch));
    }

    @Override
    public WeirResultSet schedule(Query query) {
      return WeirResultSet.of(
          WeirPreparedStatement.this, query.root().schema(), connection.session.run(query));
    }
  }

  private Supplier<List<Statement>> bound() throws SQLException {
    requireAllSet();
    return withNullsForUnset();
  }

  private void requireAllSet() throws SQLException {
    requireOpen();
    int unset = Arrays.asList(values).indexOf(null);
    if (unset >= 0) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT, "No value was given for parameter " + (unset + 1) + ".");
    }
  }

  private Supplier<List<Statement>> withNullsForUnset() {
    List<Literal> given =
        Stream.of(values).map(value -> value == null ? Literal.NULL : value).toList();
    return () -> Sql.script(sql, new Parameters(given, Map.of()));
  }

  @Override
  public boolean execute() throws SQLException {
    return runPrepared() != null || run(bound());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    ResultSet result = runPrepared();
    return result == null ? query(bound()) : result;
  }

  @Override
  public int executeUpdate() throws SQLException {
    return saturated(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return update(bound());
  }

  @Override
  public void addBatch() throws SQLException {
    batch.add(bound());
  }

  /** Describes a query without running it. A parameter that has no value yet counts as a null. */
  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    requireOpen();
    return SqlErrors.<@Nullable ResultSetMetaData>translate(() -> {
      List<Statement> script = withNullsForUnset().get();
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

  private void set(int number, Literal value) throws SQLException {
    requireOpen();
    values[SqlErrors.index("parameter", number, values.length)] = value;
  }

  @Override
  public void setObject(int number, @Nullable Object value) throws SQLException {
    Object plain =
        switch (value) {
          case OffsetDateTime time -> time.toInstant();
          case ZonedDateTime time -> time.toInstant();
          case null, default -> value;
        };
    set(number, SqlErrors.translate(() -> Literal.of(plain)));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType) throws SQLException {
    setObject(number, value);
    Literal given = requireNonNull(values[number - 1]);
    DataType type = JdbcTypes.find(jdbcType).orElse(given.type());
    // JDBC has no names for a decimal's size, or for a timestamp without a zone.
    if (jdbcType != JdbcTypes.code(given.type())) {
      set(number, SqlErrors.translate(() -> connection.session.evaluate(Casts.cast(given, type))));
    }
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType, int scale)
      throws SQLException {
    setObject(
        number,
        value instanceof BigDecimal decimal ? decimal.setScale(scale, RoundingMode.HALF_UP) : value,
        jdbcType);
  }

  /** Frameworks guess the type of a null, so it stays one that suits any use. */
  @Override
  public void setNull(int number, int jdbcType) throws SQLException {
    set(number, Literal.NULL);
  }

  @Override
  public void setNull(int number, int jdbcType, String typeName) throws SQLException {
    setNull(number, jdbcType);
  }

  @Override
  public void setDate(int number, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(
        number,
        value == null || calendar == null
            ? value
            : LocalDate.ofInstant(
                Instant.ofEpochMilli(value.getTime()), calendar.getTimeZone().toZoneId()));
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(number, value);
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
