package dev.weir.expressions.function.lambda;

import dev.weir.errors.WeirException;
import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.TryEvaluator;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;

/** Evaluates {@code exists} and {@code forall}, in three-valued logic. */
public final class Quantifier implements Evaluator {
  private final ElementLoop loop;

  /** The answer of an element that settles nothing: 1 for {@code forall}, 0 for {@code exists}. */
  private final int neutral;

  /** Until the end, its values say which rows are settled, and its nulls which met a null. */
  private final Vector result;

  public Quantifier(Call call, CompileContext context) {
    loop = new ElementLoop(call, context);
    neutral = call.is(Builtin.FOR_ALL) ? 1 : 0;
    result = new Vector(call.type(), context.workspace());
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    Vector arrays = loop.start(input);
    long out = result.start(rows + 1);
    result.truncate(rows);
    Raw.zero(out, rows);
    long unknown = result.startNulls();
    if (arrays.nulls() != 0) {
      Flags.or(arrays.nulls(), unknown, rows);
    }
    while (loop.next()) {
      absorbAll();
    }
    for (int row = 0; row < rows; row += 8) {
      long settled = Raw.getLong(out + row);
      long open = Raw.getLong(unknown + row) & ~settled;
      Raw.putLong(out + row, (settled ^ (neutral * Utf8.ONES)) & ~open);
      Raw.putLong(unknown + row, open);
    }
    result.dropClearNulls();
    return result;
  }

  private void absorbAll() {
    try {
      loop.body.run(this::absorb);
    } catch (WeirException e) {
      if (!TryEvaluator.isOfValue(e)) {
        throw e;
      }
      // An element after one that settles its row must raise no error.
      Selection rows = loop.walk.rows();
      for (int at = 0; at < rows.size(); at++) {
        if (Raw.getByte(result.values() + rows.get(at)) == 0) {
          loop.body.run(at, at + 1, this::absorb);
        }
      }
    }
  }

  private void absorb(int first, Vector answers, long bytes) {
    long values = answers.values();
    long nulls = answers.nulls();
    long rows = loop.walk.rows().address() + 4L * first;
    long settled = result.values();
    long unknown = result.nulls();
    for (int at = 0, size = answers.size(); at < size; at++) {
      int row = Raw.getInt(rows + 4L * at);
      if (nulls != 0 && Raw.getByte(nulls + at) != 0) {
        Raw.putByte(unknown + row, (byte) 1);
      } else {
        // An answer that settles nothing is written past the last row, so that none is a branch.
        int settles = -(Raw.getByte(values + at) ^ neutral);
        Raw.putByte(settled + ((row & settles) | (result.size() & ~settles)), (byte) 1);
      }
    }
  }
}
