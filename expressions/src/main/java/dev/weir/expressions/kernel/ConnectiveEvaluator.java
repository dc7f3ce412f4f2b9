package dev.weir.expressions.kernel;

import dev.weir.expressions.Call;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;

/** AND or OR in three-valued logic. Each operand sees only the rows that are still undecided. */
public final class ConnectiveEvaluator implements Evaluator {
  private final Operands operands;

  /** The value that leaves a row undecided: 1 for AND, 0 for OR. */
  private final int neutral;

  private final Selection undecided;
  private final SelectedBatch narrowed;
  private final Vector result;

  public ConnectiveEvaluator(Call call, Lane lane) {
    operands = new Operands(call.arguments(), lane);
    neutral = call.is("and") ? 1 : 0;
    undecided = new Selection(lane.workspace());
    narrowed = new SelectedBatch(lane.workspace());
    result = new Vector(call.type(), lane.workspace());
  }

  @Override
  public Vector evaluate(Batch input) {
    long out = result.start(input.size());
    undecided.range(0, input.size());
    try (operands) {
      for (int at = 0; at < operands.size() && undecided.size() > 0; at++) {
        absorb(operands.evaluate(at, narrowed.filter(input, undecided)), out);
      }
    }
    result.dropClearNulls();
    result.clearNullValues();
    return result;
  }

  private void absorb(Vector operand, long out) {
    long values = operand.values();
    long nulls = operand.nulls();
    long unknown = nulls == 0 ? result.nulls() : result.startNulls();
    long rows = undecided.address();
    int kept = 0;
    for (int at = 0, count = undecided.size(); at < count; at++) {
      int row = Raw.getInt(rows + 4L * at);
      int isNull = nulls == 0 ? 0 : Raw.getByte(nulls + at);
      int open = (Raw.getByte(values + at) ^ neutral ^ 1) | isNull;
      Raw.putByte(out + row, (byte) (open ^ neutral ^ 1));
      if (unknown != 0) {
        Raw.putByte(unknown + row, (byte) ((Raw.getByte(unknown + row) | isNull) & open));
      }
      Raw.putInt(rows + 4L * kept, row);
      kept += open;
    }
    undecided.finish(kept);
  }
}
