package dev.weir.expressions.function.logic;

import static dev.weir.expressions.Effect.PURE;
import static dev.weir.expressions.Nulls.NULL_IF_ALL;
import static dev.weir.expressions.function.Definition.function;

import dev.weir.core.Cancellation;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.Arguments;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.function.NestedKeys;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Operands;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import java.lang.invoke.MethodHandles;
import java.util.List;

/** {@code greatest} and {@code least}, which pass over nulls. */
public final class Extremes implements Evaluator {
  record Shape(Storage storage, boolean greatest) {}

  /** Puts each candidate that is not null, and that is the first or a better one, in the result. */
  interface Loop {
    void take(Vector candidates, Vector result, int rows, Cancellation cancellation);
  }

  private static final KernelTemplate<Shape, Loop> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), ExtremesKernel.class, Loop.class);

  private final Loop loop;
  private final Storage storage;
  private final Operands operands;
  private final Vector result;
  private final Cancellation cancellation;

  private Extremes(boolean greatest, Call call, CompileContext context) {
    storage = Storage.of(call.type());
    cancellation = context.workspace().cancellation();
    loop = TEMPLATE.get(new Shape(storage, greatest));
    operands = new Operands(call.arguments(), context);
    result = new Vector(call.type(), context.workspace());
  }

  public static List<Definition> functions() {
    return List.of(define("greatest", true), define("least", false));
  }

  private static Definition define(String name, boolean greatest) {
    return new Definition(
            function(name, NULL_IF_ALL, PURE),
            2,
            Definition.ANY,
            Extremes::resolve,
            (call, context) -> new Extremes(greatest, call, context))
        .comparing();
  }

  private static Expression resolve(Arguments arguments) {
    List<Expression> values = NestedKeys.of(arguments.unify(arguments.all()));
    return arguments.call(values.getFirst().type(), values);
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    Raw.zero(result.start(rows), (long) rows * storage.width());
    Raw.fill(result.startNulls(), rows, (byte) 1);
    try (operands) {
      for (int at = 0; at < operands.size(); at++) {
        loop.take(operands.evaluate(at, input), result, rows, cancellation);
      }
    }
    result.dropClearNulls();
    return result;
  }
}
