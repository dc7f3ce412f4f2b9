package dev.weir.expressions.function;

import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Lane;
import dev.weir.expressions.kernel.Operands;
import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import java.util.List;
import java.util.stream.Stream;

/** {@code greatest} and {@code least}, which pass over nulls. */
final class Extremes implements Evaluator {
  private final boolean greatest;
  private final Storage storage;
  private final Operands operands;
  private final Vector result;

  private Extremes(Call call, Lane lane) {
    greatest = call.is("greatest");
    storage = Storage.of(call.type());
    operands = new Operands(call.arguments(), lane);
    result = new Vector(call.type(), lane.workspace());
  }

  static List<ScalarFunction> functions() {
    return Stream.of("greatest", "least")
        .map(name ->
            new ScalarFunction(name, 2, ScalarFunction.ANY, Extremes::resolve, Extremes::new))
        .toList();
  }

  private static Expression resolve(Arguments arguments) {
    List<Expression> values = arguments.unify(arguments.all());
    return Call.of(arguments.function(), values, values.getFirst().type())
        .with(Call.Nulls.IF_ALL_ARGUMENTS);
  }

  @Override
  public Vector evaluate(Batch input) {
    int rows = input.size();
    Raw.zero(result.start(rows), (long) rows * storage.width());
    Raw.fill(result.startNulls(), rows, (byte) 1);
    try (operands) {
      for (int at = 0; at < operands.size(); at++) {
        take(operands.evaluate(at, input), rows);
      }
    }
    result.dropClearNulls();
    return result;
  }

  private void take(Vector candidates, int rows) {
    int width = storage.width();
    long missing = result.nulls();
    long nulls = candidates.nulls();
    long best = result.values();
    long value = candidates.values();
    for (int row = 0; row < rows; row++, best += width, value += width) {
      if (nulls != 0 && Raw.getByte(nulls + row) != 0) {
        continue;
      }
      long wins =
          Raw.getByte(missing + row)
              | Comparisons.less(storage, greatest ? best : value, greatest ? value : best);
      Raw.putByte(missing + row, (byte) 0);
      if (width <= 8) {
        // Which one wins is seldom predictable, so this does not branch on it.
        Raw.put(best, width, (Raw.get(value, width) & -wins) | (Raw.get(best, width) & (wins - 1)));
      } else if (wins != 0) {
        Utf8.copy(value, width, best);
        if (storage == Storage.VIEW) {
          Views.own(best, result.heap());
        }
      }
    }
  }
}
