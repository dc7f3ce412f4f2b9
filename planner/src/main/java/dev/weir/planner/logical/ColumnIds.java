package dev.weir.planner.logical;

import dev.weir.core.Planning;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.SqlText;
import dev.weir.planner.syntax.Limits;
import dev.weir.types.DataType;

/** Hands out the column ids of one plan. */
public final class ColumnIds {
  /** The heap that an operation or a column takes, in all the forms that planning gives it. */
  private static final long BYTES_PER_ID = 128;

  private int count;

  /** Continues after the ids that a plan already uses. */
  public ColumnIds(int used) {
    count = used;
  }

  /** Counts the heap that some operations and columns take against the query being planned. */
  public static void hold(int ids) {
    Planning.hold(ids * BYTES_PER_ID);
  }

  /** Sets aside some ids, and returns the first. */
  public int reserve(int ids) {
    Limits.checkParts((long) count + ids);
    hold(ids);
    count += ids;
    return count - ids;
  }

  public ColumnRef column(String name, DataType type, boolean nullable) {
    return new ColumnRef(reserve(1), name, type, nullable);
  }

  /** Returns a new column to hold the values of an expression. */
  public ColumnRef columnFor(Expression value) {
    return column(SqlText.brief(value), value.type(), value.nullable());
  }

  public int count() {
    return count;
  }
}
