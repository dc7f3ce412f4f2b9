package dev.weir.operators.simple;

import dev.weir.core.Settings;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.operators.Step;
import dev.weir.vectors.Batch;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Gives each batch through some computations in turn, in slices if their strings would be too
 * large.
 */
final class ExpressionStep implements Step {

  private final EvaluationContext evaluation;
  private final List<UnaryOperator<Batch>> turns;
  private final StringRation ration;
  private int turn;
  private int doneRows;

  private Batch output = Batch.EMPTY;

  ExpressionStep(
      EvaluationContext evaluation, List<UnaryOperator<Batch>> turns, Settings settings) {
    this.evaluation = evaluation;
    this.turns = turns;
    ration = new StringRation(evaluation.workspace(), settings);
  }

  @Override
  public long enter(long partition, long morsel) {
    evaluation.visiblePartition(partition);
    return partition;
  }

  @Override
  public Outcome apply(Batch input, long morsel) {
    evaluation.partition(morsel);
    Batch made = ration.tryNext(input, doneRows, turns.get(turn));
    output = made == null ? Batch.EMPTY : made;
    doneRows += made == null ? 0 : ration.rows();
    if (doneRows < input.size()) {
      return Outcome.HAS_MORE;
    }
    doneRows = 0;

    turn = (turn + 1) % turns.size();
    return turn == 0 ? Outcome.NEEDS_INPUT : Outcome.HAS_MORE;
  }

  @Override
  public Batch output() {
    return output;
  }
}
