package dev.weir;

import dev.weir.expressions.Literal;
import dev.weir.expressions.Parameter;
import dev.weir.planner.sql.Sql;
import dev.weir.planner.syntax.Position;
import dev.weir.planner.syntax.Term;
import dev.weir.types.DataType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Makes columns. The names are Spark's, and are meant for a static import. */
public final class functions extends NestedFunctions {
  private functions() {}

  /**
   * Refers to a column as {@code name} or {@code table.name}, or to all as {@code *}. Backticks
   * quote a name that holds a dot.
   */
  public static Column col(String name) {
    return new Column(ColumnNames.parse(name));
  }

  /** Refers to a column, as {@link #col} does. */
  public static Column column(String name) {
    return col(name);
  }

  /** Makes a constant of a Java value. A Column is returned as it is. */
  public static Column lit(@Nullable Object value) {
    return value instanceof Column column
        ? column
        : new Column(new Term.Constant(Literal.of(value), Position.NONE));
  }

  /** Makes a place for a value that each {@link QueryCall} of a prepared query gives. */
  public static Column param(String name, DataType type) {
    return new Column(new Term.Slot(new Parameter(name, type, true), Position.NONE));
  }

  /** Parses a SQL expression. Never build one from text that is not trusted; use {@link #lit}. */
  public static Column expr(String sql) {
    return new Column(Sql.expression(sql));
  }

  /** Calls any function of SQL by its name. */
  public static Column call_function(String name, Column... arguments) {
    return call(name.toLowerCase(Locale.ROOT), (Object[]) arguments);
  }

  /** Asks the next join to broadcast a DataFrame, whatever size it seems to be. */
  public static DataFrame broadcast(DataFrame frame) {
    return frame.hint("broadcast");
  }

  /** Sorts by a named column, as {@link Column#asc} does. */
  public static Column asc(String name) {
    return col(name).asc();
  }

  /** Sorts by a named column, as {@link Column#asc_nulls_first} does. */
  public static Column asc_nulls_first(String name) {
    return col(name).asc_nulls_first();
  }

  /** Sorts by a named column, as {@link Column#asc_nulls_last} does. */
  public static Column asc_nulls_last(String name) {
    return col(name).asc_nulls_last();
  }

  /** Sorts by a named column, as {@link Column#desc} does. */
  public static Column desc(String name) {
    return col(name).desc();
  }

  /** Sorts by a named column, as {@link Column#desc_nulls_first} does. */
  public static Column desc_nulls_first(String name) {
    return col(name).desc_nulls_first();
  }

  /** Sorts by a named column, as {@link Column#desc_nulls_last} does. */
  public static Column desc_nulls_last(String name) {
    return col(name).desc_nulls_last();
  }

  /**
   * Starts a choice that {@link Column#when} continues. Without {@link Column#otherwise}, other
   * rows give null.
   */
  public static Column when(Column condition, @Nullable Object value) {
    return call("case", condition, value);
  }

  /** Gives logical NOT. */
  public static Column not(Column column) {
    return call("not", column);
  }

  /** Tests for null. */
  public static Column isnull(Column column) {
    return call("isnull", column);
  }

  /** Changes the sign. */
  public static Column negate(Column column) {
    return call("negative", column);
  }

  /** Gives the absolute value. */
  public static Column abs(Column column) {
    return call("abs", column);
  }

  /** Counts a string's characters, or a binary value's bytes. */
  public static Column length(Column column) {
    return call("length", column);
  }

  /** Changes to upper case. */
  public static Column upper(Column column) {
    return call("upper", column);
  }

  /** Changes to lower case. */
  public static Column lower(Column column) {
    return call("lower", column);
  }

  /** Rounds to a whole number, with halves away from zero. */
  public static Column round(Column column) {
    return call("round", column);
  }

  /** Rounds to some places after the point, or before it if negative. */
  public static Column round(Column column, int places) {
    return call("round", column, places);
  }

  /** Gives a remainder that is not negative when the divisor is positive. */
  public static Column pmod(Column dividend, Column divisor) {
    return call("pmod", dividend, divisor);
  }

  /** Gives the first value that is not null. */
  public static Column coalesce(Column... columns) {
    return call("coalesce", (Object[]) columns);
  }

  /** Joins strings; null if any is null. */
  public static Column concat(Column... columns) {
    return call("concat", (Object[]) columns);
  }

  /** Gives Spark's 32-bit Murmur3 hash, by which {@code repartition} places rows. */
  public static Column hash(Column... columns) {
    return call("hash", (Object[]) columns);
  }

  /** Gives Spark's 64-bit xxHash. */
  public static Column xxhash64(Column... columns) {
    return call("xxhash64", (Object[]) columns);
  }

  /** Gives some characters, from a position that counts from 1, or from the end if negative. */
  public static Column substring(Column column, int position, int length) {
    return column.substr(position, length);
  }

  /** Pads on the left to a length, or cuts to it. */
  public static Column lpad(Column column, int length, String pad) {
    return call("lpad", column, length, pad);
  }

  /** Pads on the right to a length, or cuts to it. */
  public static Column rpad(Column column, int length, String pad) {
    return call("rpad", column, length, pad);
  }

  /** Repeats a string. */
  public static Column repeat(Column column, int times) {
    return call("repeat", column, times);
  }

  /** Gives the number of the partition that a row is in. */
  public static Column spark_partition_id() {
    return call("spark_partition_id");
  }
}
