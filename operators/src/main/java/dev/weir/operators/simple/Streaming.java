package dev.weir.operators.simple;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.eval.Condition;
import dev.weir.expressions.eval.EvaluationContext;
import dev.weir.expressions.eval.Projection;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.StreamingOperator;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.packed.MaskedBatch;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The operators that evaluate expressions. */
public final class Streaming {
  private Streaming() {}

  public static StreamingOperator filter(Expression expression, OperatorContext context) {
    return workspace -> {
      EvaluationContext evaluation = context.evaluation(workspace);
      Condition condition = new Condition(expression, evaluation);
      SelectedBatch kept = new SelectedBatch(workspace);
      boolean harmless = Expressions.isHarmless(expression);
      UnaryOperator<Batch> test =
          input ->
              harmless && input instanceof MaskedBatch masked && masked.isMostlyWhole()
                  ? masked.narrow(condition.test(masked.whole())).apply(masked.whole(), kept)
                  : condition.test(input).apply(input, kept);
      return new ExpressionStep(evaluation, List.of(test), context.settings());
    };
  }

  /** Gives each batch through each projection in turn. */
  public static StreamingOperator project(
      List<List<Expression>> projections, OperatorContext context) {
    return workspace -> {
      EvaluationContext evaluation = context.evaluation(workspace);
      return new ExpressionStep(
          evaluation,
          projections.stream().map(each -> projection(each, evaluation)).toList(),
          context.settings());
    };
  }

  /** Columns that make strings are computed at once, while the step can still take fewer rows. */
  private static UnaryOperator<Batch> projection(
      List<Expression> expressions, EvaluationContext evaluation) {
    Projection projection = new Projection(expressions, evaluation);
    int[] eager =
        IntStream.range(0, expressions.size())
            .filter(
                at -> makesStrings(expressions.get(at)) && !isFixedWidthField(expressions.get(at)))
            .toArray();
    return input -> {
      Batch output = projection.apply(input);
      for (int column : eager) {
        output.column(column);
      }
      return output;
    };
  }

  private static boolean isFixedWidthField(Expression expression) {
    return Projection.onlyPicks(expression) && Storage.of(expression.type()) != Storage.VIEW;
  }

  private static boolean makesStrings(Expression expression) {
    return expression instanceof Call call
        && (Storage.of(call.type()) == Storage.VIEW
            || call.arguments().stream()
                .anyMatch(part -> part.type().kind().isNested() || makesStrings(part)));
  }
}
