package dev.weir.expressions.kernel;

import dev.weir.expressions.Call;
import dev.weir.types.DataTypes;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.compose.VectorList;
import dev.weir.vectors.nested.VectorBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link Scalar} that gives an array, whose elements it adds through {@link Site#startList}.
 */
public final class ListMaker implements Evaluator {
  private final ScalarEvaluator spans;
  private final VectorBuilder elements;
  private final VectorList members = new VectorList(1);
  private final Vector result;

  public ListMaker(
      Call call, Scalar operation, CompileContext context, @Nullable Object attachment) {
    spans =
        new ScalarEvaluator(
            call.retyped(call.arguments(), DataTypes.LongType), operation, context, attachment);
    elements = new VectorBuilder(call.type().memberTypes().getFirst(), context.workspace());
    spans.site.makeLists(elements);
    result = new Vector(call.type(), context.workspace());
  }

  @Override
  public Vector evaluate(Batch input) {
    elements.clear();
    Vector made = spans.evaluate(input);
    result.wrapLists(input.size(), made.values(), made.nulls(), members.set(0, elements.finish()));
    return result;
  }
}
