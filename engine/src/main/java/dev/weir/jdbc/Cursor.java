package dev.weir.jdbc;

import dev.weir.errors.ErrorCode;
import dev.weir.runtime.Result;
import dev.weir.types.StructType;
import dev.weir.vectors.Values;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves forwards through a finished query's rows, which come to the heap a batch at a time. */
abstract class Cursor extends JdbcObject implements ResultSet {
  final StructType schema;
  private final @Nullable WeirStatement statement;
  private final @Nullable Result result;
  private final Deque<@Nullable Object[]> ready;
  private @Nullable Object @Nullable [] current;
  private long row;
  private boolean drained;
  private volatile boolean closed;

  /** Takes the rows of a result, or else those that are given. */
  Cursor(
      @Nullable WeirStatement statement,
      StructType schema,
      @Nullable Result result,
      List<@Nullable Object[]> rows) {
    this.statement = statement;
    this.schema = schema;
    this.result = result;
    ready = new ArrayDeque<>(rows);
  }

  private void requireOpen() throws SQLException {
    if (closed) {
      throw SqlErrors.of(ErrorCode.CLOSED, "The result is closed.");
    }
  }

  private boolean hasNext() throws SQLException {
    requireOpen();
    while (ready.isEmpty() && result != null && !drained) {
      Result rows = result;
      drained =
          !SqlErrors.translate(() -> rows.nextBatch(batch -> Values.forEachRow(batch, ready::add)));
      if (drained) {
        rows.close();
      }
    }
    return !ready.isEmpty();
  }

  /** Returns a value of the current row. */
  @Nullable Object value(int column) throws SQLException {
    requireOpen();
    if (current == null) {
      throw SqlErrors.of(
          ErrorCode.INVALID_ARGUMENT,
          row == 0 ? "Call next() before reading a row." : "No row is left.");
    }
    return current[SqlErrors.index("column", column, schema.size())];
  }

  @Override
  public boolean next() throws SQLException {
    current = hasNext() ? ready.remove() : null;
    row += current == null ? 0 : 1;
    return current != null;
  }

  @Override
  public int getRow() {
    return current == null ? 0 : WeirStatement.saturated(row);
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return row == 0 && hasNext();
  }

  @Override
  public boolean isFirst() {
    return getRow() == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    return current != null && !hasNext();
  }

  @Override
  public boolean isAfterLast() {
    return current == null && row > 0;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    return SqlErrors.translate(() -> schema.fieldIndex(label)) + 1;
  }

  @Override
  public ResultSetMetaData getMetaData() {
    return Columns.of(schema);
  }

  @Override
  public java.sql.@Nullable Statement getStatement() {
    return statement;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    SqlErrors.notNegative(rows);
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    SqlErrors.require(direction == FETCH_FORWARD, "Results can only be read forwards.");
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  /** Frees the rows that were not read. Any thread may call it. */
  void release() {
    closed = true;
    if (result != null) {
      result.close();
    }
  }

  @Override
  public void close() {
    boolean wasOpen = !closed;
    release();
    if (wasOpen && statement != null && statement.isCloseOnCompletion()) {
      statement.close();
    }
  }
}
