package dev.weir.expressions.relation;

import java.io.Serializable;

/**
 * An order between a left and a right column of exactly one type, which every matching pair of a
 * join has. It only narrows the search: the join's residual condition still tests each pair.
 *
 * @param strict whether equal values do not match
 */
public record JoinInequality(Operand left, Operand right, boolean leftIsLess, boolean strict)
    implements Serializable {
  /**
   * One side's part. A row whose value is null matches nothing, unless it or the other row is
   * unbounded.
   *
   * @param unbounded a boolean column with no nulls, which is true for the rows that may match
   *     whatever the values are; or {@link #NEVER}
   */
  public record Operand(int column, int unbounded) implements Serializable {
    public static final int NEVER = -1;
  }
}
