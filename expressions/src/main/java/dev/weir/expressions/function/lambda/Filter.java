package dev.weir.expressions.function.lambda;

import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;

/** Evaluates {@code filter}, which picks elements and copies none. */
public final class Filter implements Evaluator {
  private final ElementLoop loop;
  private final Picks kept;

  /** For each row that has elements, how many had been kept by its end; and then its span. */
  private final Buffer spans;

  private final Vector result;

  public Filter(Call call, CompileContext context) {
    loop = new ElementLoop(call, context);
    kept = new Picks(context.workspace());
    spans = context.workspace().buffer();
    result = new Vector(call.type(), context.workspace());
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    Vector arrays = loop.start(input);
    long out = spans.ensure((long) rows * Spans.BYTES);
    Raw.zero(out, (long) rows * Spans.BYTES);
    kept.clear();
    while (loop.next()) {
      loop.body.run(this::keep);
    }
    for (int row = 0, start = 0; row < rows; row++) {
      int end = Math.max(start, (int) Spans.get(out, row));
      Spans.put(out, row, Spans.of(start, end - start));
      start = end;
    }
    return kept.show(result, rows, out, arrays.nulls(), arrays.members());
  }

  /** The value under a null is false, so the values alone say which pass. */
  private void keep(int first, Vector passes, long bytes) {
    long flags = passes.values();
    long rows = loop.walk.rows().address() + 4L * first;
    long places = loop.walk.places().address() + 4L * first;
    long ends = spans.address();
    int count = kept.size();
    long picks = kept.reserve(passes.size()) - 4L * count;
    for (int at = 0, size = passes.size(); at < size; at++) {
      Raw.putInt(picks + 4L * count, Raw.getInt(places + 4L * at));
      count += Raw.getByte(flags + at);
      Spans.put(ends, Raw.getInt(rows + 4L * at), count);
    }
    kept.truncate(count);
  }
}
