package dev.weir.jdbc;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.time.Zone;
import dev.weir.runtime.results.Result;
import dev.weir.tables.LiteralTable;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.heap.HeapBatch;
import dev.weir.vectors.heap.HeapColumn;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** The getters of a result. */
abstract class WeirResultSet extends Cursor {
  private static final Map<String, Object> ANSWERS =
      Map.of(
          "getType",
          TYPE_FORWARD_ONLY,
          "getConcurrency",
          CONCUR_READ_ONLY,
          "getFetchDirection",
          FETCH_FORWARD,
          "getHoldability",
          HOLD_CURSORS_OVER_COMMIT,
          "getFetchSize",
          0,
          "rowUpdated",
          false,
          "rowInserted",
          false,
          "rowDeleted",
          false);
  private static final Completion<WeirResultSet> COMPLETE =
      new Completion<>(WeirResultSet.class, method -> ANSWERS.get(method.getName()));

  /** That of the session when the query ran. */
  private final Zone zone;

  private boolean wasNull;

  WeirResultSet(
      @Nullable WeirStatement statement,
      StructType schema,
      @Nullable Result result,
      HeapBatch rows) {
    super(statement, schema, result, rows);
    zone = statement == null ? Zone.UTC : statement.zone();
  }

  static WeirResultSet of(WeirStatement statement, StructType schema, Result result) {
    return COMPLETE.create(statement, schema, result, new HeapBatch(schema));
  }

  static WeirResultSet of(WeirStatement statement, HeapBatch rows) {
    return COMPLETE.create(statement, rows.schema(), null, rows);
  }

  static ResultSet of(StructType schema, List<@Nullable Object[]> rows) {
    return COMPLETE.create(null, schema, null, new LiteralTable("metadata", schema, rows).rows());
  }

  /** Returns a column if it is of a kind, whose value then needs no conversion; and else null. */
  private @Nullable HeapColumn plain(int column, DataType.Kind kind) throws SQLException {
    HeapColumn values = column(column);
    wasNull = values.isNull(place());
    return values.type().kind() == kind ? values : null;
  }

  private <T> @Nullable T get(int column, Class<T> type, @Nullable Calendar calendar)
      throws SQLException {
    Object value = column(column).get(place());
    wasNull = value == null;
    return value == null
        ? null
        : CellValues.convert(
            CellValues.inSession(value, column(column).type(), type, zone),
            type,
            calendar == null ? TimeZone::getDefault : calendar::getTimeZone);
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    return get(column, type, null);
  }

  @Override
  public <T> @Nullable T getObject(String label, Class<T> type) throws SQLException {
    return getObject(findColumn(label), type);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    return getObject(
        column,
        JdbcTypes.javaClass(
            schema.field(SqlErrors.index("column", column, schema.size())).dataType()));
  }

  @Override
  public java.sql.@Nullable Array getArray(int column) throws SQLException {
    return getObject(column, java.sql.Array.class);
  }

  @Override
  public java.sql.@Nullable Array getArray(String label) throws SQLException {
    return getArray(findColumn(label));
  }

  @Override
  public @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  public @Nullable InputStream getAsciiStream(int column) throws SQLException {
    String text = getString(column);
    if (text != null && !StandardCharsets.US_ASCII.newEncoder().canEncode(text)) {
      throw SqlErrors.of(
          ErrorCode.INVALID_CAST, "The text is not ASCII. Use getCharacterStream for it.");
    }
    return text == null ? null : new ByteArrayInputStream(text.getBytes(StandardCharsets.US_ASCII));
  }

  @Override
  public @Nullable Object getObject(int column, Map<String, Class<?>> unused) throws SQLException {
    return getObject(column);
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Boolean.class), false);
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Byte.class), (byte) 0);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Short.class), (short) 0);
  }

  @Override
  public int getInt(int column) throws SQLException {
    HeapColumn values = plain(column, DataType.Kind.INT);
    return values != null
        ? values.halfWord(place())
        : Objects.requireNonNullElse(getObject(column, Integer.class), 0);
  }

  @Override
  public long getLong(int column) throws SQLException {
    HeapColumn values = plain(column, DataType.Kind.BIGINT);
    return values != null
        ? values.word(place())
        : Objects.requireNonNullElse(getObject(column, Long.class), 0L);
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return Objects.requireNonNullElse(getObject(column, Float.class), 0f);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    HeapColumn values = plain(column, DataType.Kind.DOUBLE);
    return values != null
        ? Double.longBitsToDouble(values.word(place()))
        : Objects.requireNonNullElse(getObject(column, Double.class), 0.0);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return getObject(column, BigDecimal.class);
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    HeapColumn values = plain(column, DataType.Kind.STRING);
    return values == null || wasNull ? getObject(column, String.class) : values.text(place());
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getObject(column, String.class);
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    return getObject(column, byte[].class);
  }

  @Override
  public @Nullable Date getDate(int column) throws SQLException {
    return getObject(column, Date.class);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getObject(column, Timestamp.class);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    return get(column, Date.class, calendar);
  }

  @Override
  public @Nullable Date getDate(String label, @Nullable Calendar calendar) throws SQLException {
    return getDate(findColumn(label), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    return get(column, Timestamp.class, calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label, @Nullable Calendar calendar)
      throws SQLException {
    return getTimestamp(findColumn(label), calendar);
  }

  @Override
  public boolean getBoolean(String label) throws SQLException {
    return getBoolean(findColumn(label));
  }

  @Override
  public byte getByte(String label) throws SQLException {
    return getByte(findColumn(label));
  }

  @Override
  public short getShort(String label) throws SQLException {
    return getShort(findColumn(label));
  }

  @Override
  public int getInt(String label) throws SQLException {
    return getInt(findColumn(label));
  }

  @Override
  public long getLong(String label) throws SQLException {
    return getLong(findColumn(label));
  }

  @Override
  public float getFloat(String label) throws SQLException {
    return getFloat(findColumn(label));
  }

  @Override
  public double getDouble(String label) throws SQLException {
    return getDouble(findColumn(label));
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(String label) throws SQLException {
    return getBigDecimal(findColumn(label));
  }

  @Override
  public @Nullable String getString(String label) throws SQLException {
    return getString(findColumn(label));
  }

  @Override
  public @Nullable String getNString(String label) throws SQLException {
    return getNString(findColumn(label));
  }

  @Override
  public byte @Nullable [] getBytes(String label) throws SQLException {
    return getBytes(findColumn(label));
  }

  @Override
  public @Nullable Date getDate(String label) throws SQLException {
    return getDate(findColumn(label));
  }

  @Override
  public @Nullable Timestamp getTimestamp(String label) throws SQLException {
    return getTimestamp(findColumn(label));
  }

  @Override
  public @Nullable Object getObject(String label) throws SQLException {
    return getObject(findColumn(label));
  }

  @Override
  public @Nullable InputStream getBinaryStream(String label) throws SQLException {
    return getBinaryStream(findColumn(label));
  }

  @Override
  public @Nullable Reader getCharacterStream(String label) throws SQLException {
    return getCharacterStream(findColumn(label));
  }

  @Override
  public @Nullable Reader getNCharacterStream(String label) throws SQLException {
    return getCharacterStream(label);
  }

  @Override
  public @Nullable InputStream getAsciiStream(String label) throws SQLException {
    return getAsciiStream(findColumn(label));
  }

  @Override
  public @Nullable Object getObject(String label, Map<String, Class<?>> unused)
      throws SQLException {
    return getObject(label);
  }
}
