package dev.weir.expressions.kernel;

import dev.weir.expressions.Call;
import dev.weir.memory.Raw;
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
  private final long[] starts;
  private final long[] nulls;
  private final long[] strides;
  private final Vector result;
  private final Site site;

  public RowEvaluator(Call call, Operation operation, CompileContext context) {
    this.operation = operation;
    arguments = call.arguments().stream().map(context::compile).toArray(Evaluator[]::new);
    inputs = new Vector[arguments.length];
    values = new long[arguments.length];
    starts = new long[arguments.length];
    nulls = new long[arguments.length];
    strides = new long[arguments.length];
    result = new Vector(call.type(), context.workspace());
    site = new Site(context.workspace(), result.heap(), call.zone(), null);
  }

  @Override
  public Vector evaluate(Batch input) {
    for (int at = 0; at < arguments.length; at++) {
      inputs[at] = arguments[at].evaluate(input);
    }
    // Addresses are taken only now: a later argument may have flattened an earlier one's vector.
    for (int at = 0; at < inputs.length; at++) {
      Vector column = inputs[at];
      boolean constant = column.encoding() == Vector.Encoding.CONSTANT && !column.isConstantNull();
      starts[at] = constant ? column.constantValue() : column.values();
      nulls[at] = constant ? 0 : column.nulls();
      strides[at] = constant ? 0 : column.width();
    }
    int rows = input.size();
    long out = result.start(rows);
    for (int row = 0; row < rows; row++) {
      for (int at = 0; at < values.length; at++) {
        values[at] =
            nulls[at] != 0 && Raw.getByte(nulls[at] + row) != 0
                ? 0
                : starts[at] + row * strides[at];
      }
      site.spend(values.length);
      if (!operation.apply(site, out + (long) row * result.width(), values)) {
        result.setNull(row);
      }
    }
    site.endBatch();
    return result;
  }
}
