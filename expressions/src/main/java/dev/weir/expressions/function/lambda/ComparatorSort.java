package dev.weir.expressions.function.lambda;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Flags;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.PairedBatch;
import java.util.stream.Stream;

/**
 * Evaluates {@code array_sort} with a comparator. It is a stable merge sort in which a batch of
 * merges, from any rows, each make one comparison at a time.
 */
public final class ComparatorSort implements Evaluator {
  /** Two neighbouring runs of one row, as positions among the picks. */
  private static final class Merge {
    int row;
    int left;
    int middle;
    int right;
    int end;
  }

  private final Evaluator operand;
  private final LambdaBody comparator;
  private final Picks picks;
  private final Buffer spans;
  private final Buffer spare;
  private final Merge[] merges;
  private final Selection rows;
  private final Selection earlier;
  private final Selection later;
  private final SelectedBatch earlierElements;
  private final SelectedBatch laterElements;
  private final PairedBatch parameters = new PairedBatch();
  private final Vector result;
  private int active;
  private long from;
  private long to;

  public ComparatorSort(Call call, CompileContext context) {
    Workspace workspace = context.workspace();
    operand = context.compile(call.argument(0));
    comparator = new LambdaBody(call.argument(1), context);
    picks = new Picks(workspace);
    spans = workspace.buffer();
    spare = workspace.buffer();
    merges = Stream.generate(Merge::new).limit(workspace.batchRows()).toArray(Merge[]::new);
    rows = new Selection(workspace);
    earlier = new Selection(workspace);
    later = new Selection(workspace);
    earlierElements = new SelectedBatch(workspace);
    laterElements = new SelectedBatch(workspace);
    result = new Vector(call.type(), workspace);
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector arrays = operand.evaluate(input);
    long out = spans.ensure((long) input.size() * Spans.BYTES);
    picks.clear();
    int longest = 0;
    for (int row = 0; row < input.size(); row++) {
      long span = Spans.get(arrays.spans(), row);
      Spans.put(out, row, Spans.of(picks.size(), Spans.length(span)));
      picks.addRange(Spans.start(span), Spans.length(span));
      longest = Math.max(longest, Spans.length(span));
    }
    comparator.start(input);
    to = picks.address(0);
    from = spare.ensure(4L * picks.size());
    for (long run = 1; run < longest; run *= 2) {
      Raw.copy(to, from, 4L * picks.size());
      mergeRuns(run, arrays.members(), input);
    }
    return picks.show(result, input.size(), out, arrays.nulls(), arrays.members());
  }

  private void mergeRuns(long run, Batch members, Batch input) {
    active = 0;
    for (int row = 0; row < input.size(); row++) {
      long span = Spans.get(spans.address(), row);
      int end = Spans.start(span) + Spans.length(span);
      for (long first = Spans.start(span); first + run < end; first += 2 * run) {
        while (active == merges.length) {
          advance(members);
        }
        Merge merge = merges[active++];
        merge.row = row;
        merge.left = (int) first;
        merge.middle = (int) (first + run);
        merge.right = merge.middle;
        merge.end = (int) Math.min(end, first + 2 * run);
      }
    }
    while (active > 0) {
      advance(members);
    }
  }

  /** Has each merge place one element, and forgets those that are done. */
  private void advance(Batch members) {
    long rowsOut = rows.start(active);
    long earlierOut = earlier.start(active);
    long laterOut = later.start(active);
    for (int at = 0; at < active; at++) {
      Raw.putInt(rowsOut + 4L * at, merges[at].row);
      Raw.putInt(earlierOut + 4L * at, Raw.getInt(from + 4L * merges[at].left));
      Raw.putInt(laterOut + 4L * at, Raw.getInt(from + 4L * merges[at].right));
    }
    parameters.show(
        laterElements.select(members, later.finish(active)),
        earlierElements.select(members, earlier.finish(active)));
    comparator.bind(parameters, rows.finish(active)).run(this::place);
    int kept = 0;
    for (int at = 0; at < active; at++) {
      Merge merge = merges[at];
      if (merge.left < merge.middle && merge.right < merge.end) {
        merges[at] = merges[kept];
        merges[kept++] = merge;
      } else {
        // What is left of the later run is in its place already.
        for (int left = merge.left; left < merge.middle; left++) {
          Raw.putInt(to + 4L * (left + merge.right - merge.middle), Raw.getInt(from + 4L * left));
        }
      }
    }
    active = kept;
  }

  private void place(int first, Vector orders, long bytes) {
    if (orders.nulls() != 0 && Flags.any(orders.nulls(), orders.size())) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "The comparator of array_sort gave null. It must order every pair, nulls too.");
    }
    long values = orders.values();
    for (int at = 0; at < orders.size(); at++) {
      Merge merge = merges[first + at];
      int takesLater = (int) (Raw.get(values + (long) at * orders.width(), orders.width()) >>> 63);
      int source = merge.left ^ ((merge.left ^ merge.right) & -takesLater);
      Raw.putInt(
          to + 4L * (merge.left + merge.right - merge.middle), Raw.getInt(from + 4L * source));
      merge.right += takesLater;
      merge.left += 1 - takesLater;
    }
  }
}
