package dev.weir.expressions.function.lambda;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Effect;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Nulls;
import dev.weir.expressions.ScalarFunction;
import dev.weir.expressions.Variable;
import dev.weir.expressions.function.Definition;
import dev.weir.expressions.kernel.CompileContext;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.memory.Raw;
import dev.weir.types.ArrayType;
import dev.weir.types.MapType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Selection;
import dev.weir.vectors.Vector;
import java.util.List;

/**
 * Evaluates a part of a lambda's body that reads no parameter, such as {@code array_max(a)}, once
 * for each run of one row's elements. If the same rows keep coming, as in a fold or a sort, it
 * keeps their values. It stays where it was written, so it runs for no row that would not have
 * reached it.
 */
public final class PerRow implements Evaluator {
  /**
   * Takes a value, and the numbers of the row and of the batch that each element belongs to. With a
   * null for the batch, it keeps nothing.
   */
  public static final ScalarFunction FUNCTION =
      Definition.function("once for a row", Nulls.NULL_IF_FIRST, Effect.PURE);

  /** After this many calls that get no further through a batch, copying values is likely to pay. */
  private static final int MOST_REPEATS = 2;

  private final Evaluator value;
  private final Evaluator rowNumbers;
  private final Evaluator batchNumbers;
  private final KeptValues kept;

  // The first element of each run, and for each element which run it is in.
  private final Selection firsts;
  private final Selection runs;

  private final SelectedBatch distinct;
  private final Vector result;
  private long batch = -1;
  private int lastRow;
  private int repeats;

  public PerRow(Call call, CompileContext context) {
    value = context.compile(call.argument(0));
    rowNumbers = context.compile(call.argument(1));
    batchNumbers = context.compile(call.argument(2));
    kept = new KeptValues(value, call.type(), context.workspace());
    firsts = new Selection(context.workspace());
    runs = new Selection(context.workspace());
    distinct = new SelectedBatch(context.workspace());
    result = new Vector(call.type(), context.workspace());
  }

  /** Marks the largest parts of a body that are worth computing once. */
  static Expression mark(Expression part, ColumnRef rowNumber, ColumnRef batchNumber) {
    if (!(part instanceof Call call) || !Expressions.contains(call, PerRow::isCollection)) {
      return part;
    }
    return isSameForAllElements(call)
        ? Call.of(FUNCTION, List.of(call, rowNumber, batchNumber), call.type())
        : Expressions.mapArguments(call, argument -> mark(argument, rowNumber, batchNumber));
  }

  private static boolean isCollection(Expression value) {
    return value.type() instanceof ArrayType || value.type() instanceof MapType;
  }

  private static boolean isSameForAllElements(Call call) {
    return !call.is(Builtin.LAMBDA)
        && !Expressions.isVolatile(call)
        && !Expressions.readsLambdaVariable(call)
        && !Expressions.contains(call, Variable.class::isInstance);
  }

  @Override
  public Vector evaluate(Batch input) {
    if (input.size() == 0) {
      return value.evaluate(input);
    }
    long numbers = rowNumbers.evaluate(input).values();
    return rowsRecur(input, numbers) && kept.gather(input, numbers, result)
        ? result
        : evaluateRuns(input, numbers);
  }

  private boolean rowsRecur(Batch input, long numbers) {
    Vector batches = batchNumbers.evaluate(input);
    if (batches.isConstantNull()) {
      return false;
    }
    long number = Raw.getLong(batches.values());
    int last = Raw.getInt(numbers + 4L * (input.size() - 1));
    if (number != batch) {
      batch = number;
      repeats = 0;
      kept.clear();
    } else if (last <= lastRow && repeats < MOST_REPEATS) {
      repeats++;
    }
    lastRow = last;
    return repeats == MOST_REPEATS;
  }

  private Vector evaluateRuns(Batch input, long numbers) {
    int count = input.size();
    long firstsOut = firsts.start(count);
    long runsOut = runs.start(count);
    int found = 0;
    for (int at = 0, last = -1; at < count; at++) {
      int row = Raw.getInt(numbers + 4L * at);
      Raw.putInt(firstsOut + 4L * found, at);
      found += row == last ? 0 : 1;
      Raw.putInt(runsOut + 4L * at, found - 1);
      last = row;
    }
    if (found == count) {
      return value.evaluate(input);
    }
    result.gather(value.evaluate(distinct.select(input, firsts.finish(found))), runs.finish(count));
    return result;
  }
}
