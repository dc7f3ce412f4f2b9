package dev.weir.tables;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Expression;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a scan may find its rows without reading all of them. The filter above it still applies.
 *
 * @param restrictions what that filter says of single columns; with an index, the first ones say
 *     what its first columns equal
 * @param equalColumns how many of the index's columns those are. The next may have a range
 * @param order in which the rows must come, which only the index can give
 * @param wantedRows about how many rows in that order will be read
 */
public record ScanAccess(
    List<Restriction> restrictions,
    @Nullable TableIndex index,
    int equalColumns,
    Order order,
    long wantedRows)
    implements Serializable {
  public static final ScanAccess NONE = new ScanAccess(List.of(), null, 0, Order.ANY, 0);

  /** The direction in which an index is read. */
  public enum Order {
    ANY,
    ASCENDING,
    DESCENDING
  }

  /**
   * A comparison of a column of the table with values that are the same for all rows.
   *
   * @param operator an inequality with one value, or {@link Builtin#EQUAL} with any of several
   * @param values of the column's type, or of a wider one that is stored as the same integers
   */
  public record Restriction(int column, Builtin operator, List<Expression> values)
      implements Serializable {
    public boolean isLower() {
      return operator == Builtin.GREATER || operator == Builtin.GREATER_OR_EQUAL;
    }

    public boolean isInclusive() {
      return operator != Builtin.GREATER && operator != Builtin.LESS;
    }
  }

  /** Returns the access of a join, which brings the keys itself. */
  public static ScanAccess through(TableIndex index) {
    return new ScanAccess(List.of(), index, 0, Order.ANY, 0);
  }
}
