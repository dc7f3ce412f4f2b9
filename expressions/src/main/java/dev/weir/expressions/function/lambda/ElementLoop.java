package dev.weir.expressions.function.lambda;

import dev.weir.expressions.Call;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.nested.MemberWalk;
import dev.weir.vectors.nested.Positions;

/**
 * Gives a lambda of an element and its position all the elements of a call's arrays, a batch at a
 * time.
 */
final class ElementLoop {
  final LambdaBody body;
  final MemberWalk walk;
  private final Evaluator operand;
  private final SelectedBatch elements;
  private final Positions positions;
  private final PairedBatch parameters = new PairedBatch();
  private Batch members = Batch.EMPTY;

  ElementLoop(Call call, CompileContext context) {
    operand = context.compile(call.argument(0));
    body = new LambdaBody(call.argument(1), context);
    walk = new MemberWalk(context.workspace());
    elements = new SelectedBatch(context.workspace());
    positions = new Positions(walk, context.workspace());
  }

  /** Starts on a batch, and returns its arrays. */
  Vector start(Batch rows) {
    body.start(rows);
    Vector arrays = operand.evaluate(rows);
    members = arrays.members();
    walk.start(arrays);
    return arrays;
  }

  /** Binds the body to the next elements, or returns false at the end. */
  boolean next() {
    if (walk.next(false) == 0) {
      return false;
    }
    body.bind(
        parameters.show(elements.select(members, walk.places()), positions.show()), walk.rows());
    return true;
  }
}
