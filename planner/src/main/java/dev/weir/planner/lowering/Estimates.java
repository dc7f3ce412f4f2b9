package dev.weir.planner.lowering;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.relation.JoinType;
import dev.weir.planner.logical.LogicalPlan;
import dev.weir.planner.logical.Plans;
import dev.weir.planner.physical.PlanNode;
import dev.weir.types.StructField;
import dev.weir.vectors.Storage;

/** Guesses at sizes. They choose between plans that give the same rows, and never decide more. */
final class Estimates {
  private static final double EQUAL_SHARE = 0.1;
  private static final double OTHER_SHARE = 0.5;
  private static final double LEAST_SHARE = 0.01;
  private static final double GROUP_SHARE = 0.25;
  private static final int LONG_STRING_BYTES = 8;
  private static final int TABLE_BYTES_PER_ROW = 16;

  /** Far from overflowing when the runtime multiplies it by a row's width. */
  private static final double MOST_ROWS = 1e13;

  private Estimates() {}

  static long rows(double rows) {
    return (long) Math.ceil(Math.clamp(rows, 0, MOST_ROWS));
  }

  static long range(LogicalPlan.Range range) {
    long span = range.end() - range.start();
    boolean overflowed = (span < 0) != (range.end() < range.start());
    return rows((overflowed ? (double) range.end() - range.start() : (double) span) / range.step());
  }

  static long filtered(long rows, Expression condition) {
    double share = 1;
    for (Expression conjunct : Expressions.conjuncts(condition)) {
      share *=
          conjunct instanceof Call call && (call.is("=") || call.is("isnull"))
              ? EQUAL_SHARE
              : OTHER_SHARE;
    }
    return rows(rows * Math.max(share, LEAST_SHARE));
  }

  static long groups(long rows, int keys) {
    return keys == 0 ? 1 : rows(rows * GROUP_SHARE);
  }

  /**
   * Takes a join on keys to follow a foreign key, so that each row of the larger side has a match.
   */
  static long joined(JoinType type, long left, long right, boolean keyed) {
    if (!Plans.givesRight(type)) {
      return left;
    }
    return Math.max(Math.max(left, right), keyed ? 0 : rows((double) left * right));
  }

  /** Returns the size of a hash table of a node's rows. */
  static double builtBytes(PlanNode node) {
    long width = TABLE_BYTES_PER_ROW;
    for (StructField field : node.schema().fields()) {
      Storage storage = Storage.of(field.dataType());
      width += storage.width() + (storage == Storage.VIEW ? LONG_STRING_BYTES : 0);
    }
    return (double) node.estimatedRows() * width;
  }
}
