package dev.weir.operators.simple;

import dev.weir.expressions.Expression;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.eval.Projection;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.Step;
import dev.weir.operators.StreamingOperator;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The operators that evaluate expressions. */
public final class Streaming {
  private Streaming() {}

  public static StreamingOperator filter(Expression expression, OperatorContext context) {
    return workspace -> {
      EvaluationContext evaluation = context.evaluation(workspace);
      Condition condition = new Condition(expression, evaluation);
      SelectedBatch kept = new SelectedBatch(workspace);
      return new Turns(evaluation, List.of(input -> kept.filter(input, condition.select(input))));
    };
  }

  /** Gives each batch through each projection in turn. */
  public static StreamingOperator project(
      List<List<Expression>> projections, OperatorContext context) {
    return workspace -> {
      EvaluationContext evaluation = context.evaluation(workspace);
      List<UnaryOperator<Batch>> turns = new ArrayList<>();
      for (List<Expression> expressions : projections) {
        turns.add(new Projection(expressions, evaluation)::apply);
      }
      return new Turns(evaluation, turns);
    };
  }

  private static final class Turns implements Step {
    private final EvaluationContext evaluation;
    private final List<UnaryOperator<Batch>> turns;
    private int turn;
    private Batch output = Batch.EMPTY;

    Turns(EvaluationContext evaluation, List<UnaryOperator<Batch>> turns) {
      this.evaluation = evaluation;
      this.turns = turns;
    }

    @Override
    public Outcome apply(Batch input, long piece) {
      evaluation.partition(piece);
      output = turns.get(turn).apply(input);
      turn = (turn + 1) % turns.size();
      return turn == 0 ? Outcome.NEEDS_INPUT : Outcome.HAS_MORE;
    }

    @Override
    public Batch output() {
      return output;
    }
  }
}
