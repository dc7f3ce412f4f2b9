package dev.weir.operators.simple;

import dev.weir.core.Cancellation;
import dev.weir.expressions.Expression;
import dev.weir.expressions.eval.Condition;
import dev.weir.memory.Raw;
import dev.weir.operators.OperatorContext;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Workspace;
import java.util.function.Function;

/**
 * One driver's test of a condition, such as a join's on its pairs, in slices if the strings that it
 * makes would be too large.
 */
public final class SlicedCondition {
  private final Function<Batch, Selection> test;
  private final StringRation ration;
  private final Selection all;
  private final Cancellation cancellation;

  public SlicedCondition(Expression condition, OperatorContext context, Workspace workspace) {
    test = new Condition(condition, context.evaluation(workspace))::select;
    ration = new StringRation(workspace, context.settings());
    all = new Selection(workspace);
    cancellation = workspace.cancellation();
  }

  /** Returns the rows for which it is true, in ascending order, valid until the next call. */
  public Selection select(Batch input) {
    Selection passed = ration.tryNext(input, 0, test);
    if (passed != null && ration.rows() == input.size()) {
      return passed;
    }
    long into = all.start(input.size());
    int count = 0;
    for (int first = 0; ; passed = ration.tryNext(input, first, test)) {
      if (passed != null) {
        for (int at = 0; at < passed.size(); at++) {
          Raw.putInt(into + 4L * count++, first + passed.get(at));
        }
        first += ration.rows();
      }
      if (first == input.size()) {
        return all.finish(count);
      }
      cancellation.check();
    }
  }
}
