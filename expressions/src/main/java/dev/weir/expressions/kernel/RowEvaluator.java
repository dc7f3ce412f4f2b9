package dev.weir.expressions.kernel;

import dev.weir.expressions.Call;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;

/** Runs a function of any number of values, which may be null, a row at a time. */
public final class RowEvaluator implements Evaluator {
  /** The work on one row. */
  public interface Operation {
    /** Takes the address of each value, or 0 for a null, and returns false to give null. */
    boolean apply(Site site, long out, long[] values);
  }

  private final Operation operation;
  private final Evaluator[] arguments;
  private final Vector[] inputs;
  private final long[] values;
  private final Vector result;
  private final Site site;

  public RowEvaluator(Call call, Operation operation, Lane lane) {
    this.operation = operation;
    arguments = call.arguments().stream().map(lane::compile).toArray(Evaluator[]::new);
    inputs = new Vector[arguments.length];
    values = new long[arguments.length];
    result = new Vector(call.type(), lane.workspace());
    site = new Site(lane.workspace(), result.heap(), null);
  }

  @Override
  public Vector evaluate(Batch input) {
    for (int at = 0; at < arguments.length; at++) {
      inputs[at] = arguments[at].evaluate(input);
    }
    int rows = input.size();
    long out = result.start(rows);
    for (int row = 0; row < rows; row++) {
      for (int at = 0; at < values.length; at++) {
        Vector column = inputs[at];
        values[at] = column.isNull(row) ? 0 : column.values() + (long) row * column.width();
      }
      if (!operation.apply(site, out + (long) row * result.width(), values)) {
        result.setNull(row);
      }
    }
    return result;
  }
}
