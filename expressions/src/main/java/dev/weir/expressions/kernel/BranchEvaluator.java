package dev.weir.expressions.kernel;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Storage;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import org.jspecify.annotations.Nullable;

/** CASE and coalesce. A branch is computed only for the rows that reach it. */
public final class BranchEvaluator implements Evaluator {
  private final boolean coalesce;
  private final Operands operands;
  private final Selection remaining;
  private final Selection taken;
  private final SelectedBatch narrowed;
  private final Vector result;
  private final ValueMover mover;
  private final @Nullable NestedBranches nested;

  public BranchEvaluator(Call call, CompileContext context) {
    coalesce = call.is(Builtin.COALESCE);
    operands = new Operands(call.arguments(), context);
    remaining = new Selection(context.workspace());
    taken = new Selection(context.workspace());
    narrowed = new SelectedBatch(context.workspace());
    result = new Vector(call.type(), context.workspace());
    mover = ValueMover.of(result.width());
    nested =
        call.type().kind().isNested() ? new NestedBranches(call.type(), context.workspace()) : null;
  }

  @Override
  public Vector evaluate(Batch input) {
    result.start(input.size());
    remaining.range(0, input.size());
    if (nested != null) {
      nested.start(input.size());
    }
    try (operands) {
      for (int at = 0; at < operands.size() && remaining.size() > 0; at++) {
        Vector operand = operands.evaluate(at, narrowed.filter(input, remaining));
        if (coalesce && at == 0 && nested != null && operand.nulls() == 0) {
          return operand;
        } else if (coalesce || at == operands.size() - 1) {
          place(operand, remaining);
          split(operand.nulls(), 1);
        } else {
          split(operand.values(), 0);
          at++;
          if (taken.size() > 0) {
            place(operands.evaluate(at, narrowed.filter(input, taken)), taken);
          }
        }
      }
    }
    result.dropClearNulls();
    return nested == null ? result : nested.finish(result);
  }

  /** Leaves remaining the rows whose flag is {@code stay}, and takes the others. No flags: all. */
  private void split(long flags, int stay) {
    int count = flags == 0 ? 0 : remaining.size();
    long rows = remaining.address();
    long leaving = taken.start(count);
    int kept = 0;
    for (int at = 0; at < count; at++) {
      int row = Raw.getInt(rows + 4L * at);
      Raw.putInt(rows + 4L * kept, row);
      Raw.putInt(leaving + 4L * (at - kept), row);
      kept += Raw.getByte(flags + at) ^ stay ^ 1;
    }
    remaining.finish(kept);
    taken.finish(count - kept);
  }

  private void place(Vector branch, Selection rows) {
    if (nested != null && nested.take(branch, rows, result)) {
      return;
    }
    long out = result.values();
    mover.scatter(branch.values(), rows.address(), rows.size(), out);
    if (branch.nulls() != 0) {
      ValueMover.of(1).scatter(branch.nulls(), rows.address(), rows.size(), result.startNulls());
    } else if (coalesce && result.nulls() != 0) {
      for (int at = 0; at < rows.size(); at++) {
        Raw.putByte(result.nulls() + rows.get(at), (byte) 0);
      }
    }
    if (Storage.of(result.type()) == Storage.VIEW) {
      // The next branch reuses the vectors that these strings may lie in.
      for (int at = 0; at < rows.size(); at++) {
        Views.own(out + (long) Views.BYTES * rows.get(at), result.heap());
      }
    }
  }
}
