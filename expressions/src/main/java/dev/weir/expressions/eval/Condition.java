package dev.weir.expressions.eval;

import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.kernel.Operands;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;

/** Finds the rows for which a boolean expression is true. */
public final class Condition {
  private final Operands conjuncts;
  private final Selection selection;
  private final SelectedBatch narrowed;

  public Condition(Expression condition, EvaluationContext context) {
    conjuncts = new Operands(Expressions.conjuncts(condition), context.lane());
    selection = new Selection(context.workspace());
    narrowed = new SelectedBatch(context.workspace());
  }

  /**
   * Returns the rows in ascending order, valid until the next call. Each operand of an AND sees
   * only the rows that passed those before it.
   */
  public Selection select(Batch input) {
    int rows = input.size();
    if (rows == 0 || conjuncts.size() == 0) {
      return selection.range(0, rows);
    }
    // The value under a null is false, so the values alone say which rows pass.
    try (conjuncts) {
      selection.where(conjuncts.evaluate(0, input).values(), rows, true);
      for (int at = 1; at < conjuncts.size() && selection.size() > 0; at++) {
        keep(conjuncts.evaluate(at, narrowed.filter(input, selection)).values());
      }
    }
    return selection;
  }

  private void keep(long flags) {
    long rows = selection.address();
    int kept = 0;
    for (int at = 0, count = selection.size(); at < count; at++) {
      Raw.putInt(rows + 4L * kept, Raw.getInt(rows + 4L * at));
      kept += Raw.getByte(flags + at);
    }
    selection.finish(kept);
  }
}
