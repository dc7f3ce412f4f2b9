package dev.weir.operators.join.index;

import dev.weir.expressions.relation.JoinInequality;
import dev.weir.expressions.relation.SortKey;
import dev.weir.memory.Raw;
import dev.weir.vectors.rows.RowLayout;

/**
 * A {@link JoinInequality} as one side of the join sees it.
 *
 * @param isLess whether this side's value must be the lesser of the two
 */
public record RangeColumn(int column, int unbounded, boolean isLess, boolean strict) {
  public static RangeColumn of(JoinInequality inequality, boolean isLeft) {
    JoinInequality.Operand operand = isLeft ? inequality.left() : inequality.right();
    return new RangeColumn(
        operand.column(),
        operand.unbounded(),
        inequality.leftIsLess() == isLeft,
        inequality.strict());
  }

  /** Returns the same in rows that have each column at another position. */
  public RangeColumn at(int[] positions) {
    return new RangeColumn(
        positions[column], mayBeUnbounded() ? positions[unbounded] : unbounded, isLess, strict);
  }

  public boolean mayBeUnbounded() {
    return unbounded != JoinInequality.Operand.NEVER;
  }

  /** Returns the order in which a row matches all that the rows after it do. */
  public SortKey order() {
    return new SortKey(column, !isLess, false);
  }

  public boolean isNull(RowLayout layout, long row) {
    return layout.nullOffset(column) >= 0 && Raw.getByte(row + layout.nullOffset(column)) != 0;
  }

  public boolean isUnbounded(RowLayout layout, long row) {
    return mayBeUnbounded() && Raw.getByte(row + layout.offset(unbounded)) != 0;
  }
}
