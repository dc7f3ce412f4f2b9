package dev.weir.expressions.function.lambda;

import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.memory.Buffer;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.nested.VectorBuilder;

/** Evaluates {@code transform}. */
public final class Transform implements Evaluator {
  private final Workspace workspace;
  private final ElementLoop loop;
  private final VectorBuilder made;
  private final Buffer spans;
  private final Vector result;

  /** The row that the last results ended in, and the size of those that were all of that row. */
  private int lastRow;

  private long rowBytes;

  public Transform(Call call, CompileContext context) {
    workspace = context.workspace();
    loop = new ElementLoop(call, context);
    made = new VectorBuilder(call.argument(1).type(), workspace);
    spans = workspace.buffer();
    result = new Vector(call.type(), workspace);
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector arrays = loop.start(input);
    made.clear();
    lastRow = -1;
    while (loop.next()) {
      loop.body.run(this::add);
    }
    long from = arrays.spans();
    long out = spans.ensure((long) input.size() * Spans.BYTES);
    for (int row = 0, start = 0, rows = input.size(); row < rows; row++) {
      int length = Spans.length(Spans.get(from, row));
      Spans.put(out, row, Spans.of(start, length));
      start += length;
    }
    result.wrapLists(input.size(), out, arrays.nulls(), new OneColumn(made.finish()));
    return result;
  }

  private void add(int first, Vector results, long bytes) {
    int row = loop.walk.rows().get(first + results.size() - 1);
    rowBytes = (row == lastRow ? rowBytes : 0) + (loop.walk.rows().get(first) == row ? bytes : 0);
    lastRow = row;
    workspace.checkValueSize(rowBytes);
    made.add(results, 0, results.size());
  }
}
