package dev.weir.expressions.function.lambda;

import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Picks;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.PickedBatch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Spans;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import dev.weir.vectors.compose.OneColumn;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.nested.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates {@code aggregate}: the first element of every row at once, then the second, and so on.
 */
public final class Fold implements Evaluator {
  private final Evaluator operand;
  private final Evaluator initial;
  private final LambdaBody merge;
  private final @Nullable LambdaBody finish;

  /** The rows whose arrays are not null. */
  private final Selection present;

  private final SelectedBatch narrowed;

  // The rows that have elements left, the place of the next, and where each has its state.
  private final Selection active;
  private final Selection places;
  private final Selection going;

  /** Where the rows that have just ended have their states. */
  private final Selection ending;

  private final SelectedBatch elements;
  private final Vector chosen;
  private final PairedBatch parameters = new PairedBatch();

  /** One holds the states that are read, while the other takes the next ones. */
  private final List<VectorBuilder> states;

  // The last states in the order in which their rows ended, and those rows.
  private final VectorBuilder ended;
  private final Selection endedRows;

  private final VectorBuilder finished;
  private final Picks order;

  public Fold(Call call, CompileContext context) {
    Workspace workspace = context.workspace();
    DataType state = call.argument(1).type();
    operand = context.compile(call.argument(0));
    initial = context.compile(call.argument(1));
    merge = new LambdaBody(call.argument(2), context);
    Call last = (Call) call.argument(3);
    finish = last.argument(0).equals(last.argument(1)) ? null : new LambdaBody(last, context);
    present = new Selection(workspace);
    narrowed = new SelectedBatch(workspace);
    active = new Selection(workspace);
    places = new Selection(workspace);
    going = new Selection(workspace);
    ending = new Selection(workspace);
    elements = new SelectedBatch(workspace);
    chosen = new Vector(state, workspace);
    states = List.of(new VectorBuilder(state, workspace), new VectorBuilder(state, workspace));
    ended = new VectorBuilder(state, workspace);
    endedRows = new Selection(workspace);
    finished = new VectorBuilder(call.type(), workspace);
    order = new Picks(workspace);
  }

  @Override
  public Vector evaluate(Batch input) {
    Vector arrays = operand.evaluate(input);
    if (arrays.nulls() == 0) {
      present.range(0, input.size());
    } else {
      present.where(arrays.nulls(), input.size(), false);
    }
    ended.clear();
    endedRows.start(input.size());
    if (present.size() > 0) {
      fold(arrays, input);
    }
    endedRows.finish(ended.size());
    Vector results = ended.finish();
    if (finish != null) {
      finished.clear();
      finish
          .start(input)
          .bind(new OneColumn(results), endedRows)
          .run((_, some, _) -> finished.add(some, 0, some.size()));
      results = finished.finish();
    }
    order.clear();
    order.addRepeats(PickedBatch.NONE, input.size());
    for (int at = 0; at < endedRows.size(); at++) {
      Raw.putInt(order.address(endedRows.get(at)), at);
    }
    return order.of(new OneColumn(results)).column(0);
  }

  private void fold(Vector arrays, Batch input) {
    Vector state = initial.evaluate(narrowed.filter(input, present));
    merge.start(input);
    active.copyOf(present.address(), present.size());
    for (int step = 0; ; step++) {
      split(arrays.spans(), step);
      if (ending.size() > 0) {
        chosen.gather(state, ending);
        ended.add(chosen, 0, ending.size());
        if (going.size() == 0) {
          return;
        }
        chosen.gather(state, going);
        state = chosen;
      }
      VectorBuilder next = states.get(step & 1);
      next.clear();
      merge
          .bind(
              parameters.show(new OneColumn(state), elements.select(arrays.members(), places)),
              active)
          .run((_, some, _) -> next.add(some, 0, some.size()));
      state = next.finish();
    }
  }

  /**
   * Parts the active rows into those that have an element at a position and those that end there.
   */
  private void split(long spans, int position) {
    int count = active.size();
    long rows = active.address();
    long placesOut = places.start(count);
    long goingOut = going.start(count);
    long endingOut = ending.start(count);
    long endedOut = endedRows.address() + 4L * ended.size();
    int kept = 0;
    for (int at = 0; at < count; at++) {
      int row = Raw.getInt(rows + 4L * at);
      long span = Spans.get(spans, row);
      Raw.putInt(rows + 4L * kept, row);
      Raw.putInt(placesOut + 4L * kept, Spans.start(span) + position);
      Raw.putInt(goingOut + 4L * kept, at);
      Raw.putInt(endingOut + 4L * (at - kept), at);
      Raw.putInt(endedOut + 4L * (at - kept), row);
      kept += (position - Spans.length(span)) >>> 31;
    }
    active.finish(kept);
    places.finish(kept);
    going.finish(kept);
    ending.finish(count - kept);
  }
}
