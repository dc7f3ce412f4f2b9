package dev.weir.expressions.kernel;

import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.compose.PairedBatch;
import dev.weir.vectors.compose.VectorList;
import java.util.List;

/**
 * Computes a call's variables, and then its body, which reads them as the first columns of its
 * batch.
 */
public final class LetEvaluator implements Evaluator {
  private final List<Evaluator> variables;
  private final Evaluator body;
  private final VectorList computed;
  private final PairedBatch scope = new PairedBatch();

  public LetEvaluator(Call call, CompileContext context) {
    int count = call.arguments().size() - 1;
    variables = call.arguments().subList(0, count).stream().map(context::compile).toList();
    computed = new VectorList(count);
    Expression shifted =
        Expressions.replaceColumns(
            call.argument(count), column -> column.withIndex(count + column.index()));
    body =
        context.compile(
            Expressions.replaceVariables(
                shifted,
                variable ->
                    new ColumnRef(variable.position(), variable.sql(), variable.type(), true)));
  }

  @Override
  public Vector evaluate(Batch input) {
    for (int at = 0; at < variables.size(); at++) {
      computed.set(at, variables.get(at).evaluate(input));
    }
    return body.evaluate(scope.show(computed, input));
  }
}
