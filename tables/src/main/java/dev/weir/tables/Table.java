package dev.weir.tables;

import dev.weir.expressions.Expression;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.stream.BatchSource;
import dev.weir.vectors.stream.PartSource;
import java.util.List;

/** Files, cached rows or a caller's rows. Thread-safe, and scanned any number of times. */
public interface Table {
  /** Returns what a plan calls it, such as {@code csv orders.csv}. */
  String name();

  /** Returns the columns. One that is not nullable never holds a null. */
  StructType schema();

  /** Returns the number of rows, or a guess at it, without reading data. */
  long estimatedRows();

  /** How many files a table has, and their size. */
  record Extent(long files, long bytes) {
    public static final Extent NONE = new Extent(0, 0);
  }

  default Extent extent() {
    return Extent.NONE;
  }

  default ColumnStatistics statistics(int column) {
    return ColumnStatistics.UNKNOWN;
  }

  /**
   * Looks at some of a column's values, if it has not yet and can do so quickly, so that its {@link
   * #statistics} say more.
   */
  default void sample(int column) {}

  /** Returns about how much native memory one reader of these columns needs, beside its vectors. */
  default long readerBytes(List<Integer> columns) {
    return 0;
  }

  /**
   * Starts a scan whose batches have these columns, in this order; there may be none.
   *
   * @param filters conditions over the scan's columns, all of which the caller applies afterwards:
   *     the table may use them to skip rows that cannot pass
   */
  BatchSource scan(List<Integer> columns, List<Expression> filters);

  /**
   * Starts a scan that may also use the restrictions of a {@link ScanAccess}, and must keep its
   * order.
   */
  default BatchSource scan(List<Integer> columns, List<Expression> filters, ScanBounds bounds) {
    return scan(columns, bounds.hints(filters, schema(), columns));
  }

  /** Returns whether other processes can read its rows, through {@link #split}. */
  default boolean canSplit() {
    return false;
  }

  /**
   * Cuts a scan into morsels.
   *
   * @param wanted about how many are enough, for a table that has to read data to cut it
   */
  default Splits split(List<Integer> columns, List<Expression> filters, int wanted) {
    throw new IllegalStateException(name() + " cannot be split.");
  }

  /**
   * Returns the indexes that {@link #scan(List, List, ScanBounds)} and joins can use, any primary
   * key first.
   */
  default List<TableIndex> indexes() {
    return List.of();
  }

  /**
   * Returns whether a hash table of all its rows by its primary key is kept, for joins of any size.
   */
  default boolean isBroadcast() {
    return false;
  }

  /**
   * Returns a table in which the structs of a column have only some of their fields, if that would
   * spare it reading the others; and else itself.
   */
  default Table narrowed(int column, DataType type) {
    return this;
  }

  default Layout layout() {
    return Layout.NONE;
  }

  /**
   * Returns whether a scan gives the rows in an order that someone asked for, and that {@link
   * #layout} cannot state.
   */
  default boolean hasAskedOrder() {
    return false;
  }

  /** Starts a scan, in place of {@link #scan}, of a table whose layout has partitions. */
  default PartSource scanPartitions(List<Integer> columns, List<Expression> filters) {
    throw new IllegalStateException(name() + " has no partitions.");
  }
}
