package dev.weir.expressions.kernel;

import dev.weir.core.Cancellation;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expressions;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression that some rows may fail: a whole batch at once, and after an error a row
 * at a time.
 */
public final class TryEvaluator {
  private final Evaluator operand;
  private final BitSet columns;
  private final Selection oneRow;
  private final SelectedBatch narrowed;
  private final Vector result;
  private final Cancellation cancellation;

  private TryEvaluator(Call call, CompileContext context) {
    operand = context.compile(call.argument(0));
    columns = Expressions.columns(call);
    cancellation = context.workspace().cancellation();
    oneRow = new Selection(context.workspace());
    narrowed = new SelectedBatch(context.workspace());
    result = new Vector(call.type(), context.workspace());
  }

  /** Gives each row's value, or null if it fails. */
  public static Evaluator values(Call call, CompileContext context) {
    return new TryEvaluator(call, context)::values;
  }

  /** Gives whether each row fails. */
  public static Evaluator failures(Call call, CompileContext context) {
    return new TryEvaluator(call, context)::failures;
  }

  private Vector values(Batch input) {
    Vector all = attempt(input);
    if (all != null) {
      return all;
    }
    result.start(input.size());
    for (int row = 0; row < input.size(); row++) {
      Vector one = attempt(input, row);
      if (one == null || one.isNull(0)) {
        result.setNull(row);
      } else {
        Operands.copyFirst(one, result, row);
      }
    }
    return result;
  }

  private Vector failures(Batch input) {
    boolean some = attempt(input) == null;
    long flags = result.start(input.size());
    Raw.zero(flags, input.size());
    for (int row = 0; some && row < input.size(); row++) {
      Raw.putByte(flags + row, (byte) (attempt(input, row) == null ? 1 : 0));
    }
    return result;
  }

  private @Nullable Vector attempt(Batch input, int row) {
    cancellation.check();
    return attempt(narrowed.select(input, oneRow.range(row, 1)));
  }

  private @Nullable Vector attempt(Batch rows) {
    // Columns are computed when first read, and their errors are not this expression's.
    columns.stream().forEach(rows::column);
    return attempt(operand, rows);
  }

  /** Returns an evaluator's result, or null if some value is an error. */
  public static @Nullable Vector attempt(Evaluator evaluator, Batch rows) {
    try {
      return evaluator.evaluate(rows);
    } catch (WeirException e) {
      if (isOfValue(e)) {
        return null;
      }
      throw e;
    }
  }

  /** Returns whether an error is one that other values might not have raised. */
  public static boolean isOfValue(WeirException error) {
    return error.code().category() == ErrorCode.Category.DATA
        || error.code().category() == ErrorCode.Category.QUERY;
  }
}
