package dev.weir.expressions.eval;

import dev.weir.expressions.Builtin;
import dev.weir.expressions.Call;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.ParameterValues;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.expressions.kernel.Operands;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.SelectedBatch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.packed.RowFilter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One operand of a {@link Condition}'s AND, or two that bound one column, with what it has cost and
 * dropped lately.
 */
final class Conjunct {
  private final List<Expression> parts;

  /** The struct whose field it compares, if it is such a comparison. */
  private final @Nullable Evaluator struct;

  /** The parts, over that struct's fields or else over the input. */
  private final List<Expression> comparisons;

  private final int position;
  private final Operands operands;
  private final ParameterValues parameters;
  private final boolean comparesInteger;
  private final boolean excludes;
  private final @Nullable CodeTest codes;
  private long boundsVersion = -1;
  private @Nullable IntegerBounds bounds;
  private double nanos;
  private double dropped;

  /** Takes some of the operands, from a position on. */
  Conjunct(List<Expression> parts, int position, Operands operands, EvaluationContext context) {
    this.parts = parts;
    this.position = position;
    this.operands = operands;
    parameters = context.parameters;
    Expression first = parts.getFirst();
    if (first instanceof Call test
        && test.arguments().size() == 2
        && test.argument(0) instanceof Call field
        && field.is(Builtin.FIELD)
        && StoredPath.of(field) != null
        && field.argument(0).type() instanceof StructType fields
        && Expressions.columns(test.argument(1)).isEmpty()) {
      struct = context.compiler().compile(field.argument(0));
      comparisons =
          List.of(
              test.withArguments(
                  List.of(
                      new ColumnRef(
                          fields.fieldIndex(((Literal) field.argument(1)).label()),
                          field.sql(),
                          field.type(),
                          true),
                      test.argument(1))));
    } else {
      struct = null;
      comparisons = parts;
    }
    comparesInteger = IntegerBounds.comparedColumn(comparisons.getFirst()) >= 0;
    excludes = IntegerBounds.excludes(parts.getFirst());
    DictionaryEvaluator onEntries =
        operands.keeps(position)
            ? new ExpressionCompiler(context, context.workspace(), true)
                .onEntries(Expressions.and(parts))
            : null;
    codes = onEntries == null ? null : new CodeTest(onEntries);
  }

  /** Returns whether two operands are tested together. */
  static boolean boundOneColumn(Expression first, Expression second) {
    int column = IntegerBounds.comparedColumn(first);
    return column >= 0
        && column == IntegerBounds.comparedColumn(second)
        && Stream.of(first, second)
            .allMatch(each -> Expressions.isHarmless(each) && !IntegerBounds.excludes(each));
  }

  boolean isHarmless() {
    return Expressions.isHarmless(parts.getFirst());
  }

  /**
   * Returns a guess at its cost for a row, in classes: a range, other numbers, a comparison of
   * strings, other work on strings.
   */
  int guessedCost() {
    Expression test = parts.getFirst();
    if (!Expressions.contains(test, part -> Storage.of(part.type()) == Storage.VIEW)) {
      return comparesInteger ? 0 : 1;
    }
    return test instanceof Call call
            && call.function() instanceof Builtin operator
            && (operator.isComparison() || operator == Builtin.IN)
            && call.argument(0) instanceof ColumnRef
        ? 2
        : 3;
  }

  /** Drops the rows for which it is not true. */
  void narrow(Batch input, RowFilter rows, SelectedBatch through) {
    IntegerBounds range = comparesInteger ? bounds() : null;
    if ((range != null && keepRange(input, rows, range))
        || (codes != null && codes.narrow(input, rows))) {
      return;
    }
    for (int at = 0; at < parts.size() && rows.size() > 0; at++) {
      // The value under a null is false, so the values alone say which rows pass.
      rows.retain(operands.evaluate(position + at, rows.apply(input, through)).values());
    }
  }

  private boolean keepRange(Batch input, RowFilter rows, IntegerBounds range) {
    Vector whole = struct == null ? null : struct.evaluate(input);
    return (whole == null || (whole.encoding() == Vector.Encoding.FLAT && whole.hasColumns()))
        && rows.keepRange(
            whole == null ? input : whole.members(),
            range.column(),
            range.least(),
            range.greatest(),
            !excludes);
  }

  private @Nullable IntegerBounds bounds() {
    if (boundsVersion != parameters.version()) {
      IntegerBounds first = IntegerBounds.of(comparisons.getFirst(), parameters);
      IntegerBounds last =
          parts.size() == 1 ? first : IntegerBounds.of(parts.getLast(), parameters);
      bounds = first == null || last == null ? null : parts.size() == 1 ? first : first.and(last);
      boundsVersion = parameters.version();
    }
    return bounds;
  }

  /** Notes a batch's time, and how many rows it dropped. Earlier ones count for less and less. */
  void record(long batchNanos, int batchDropped) {
    nanos = 0.75 * nanos + (double) batchNanos;
    dropped = 0.75 * dropped + batchDropped;
  }

  /**
   * Returns the time for each row dropped, of which the least should go first. One that no row has
   * reached has the most.
   */
  double rank() {
    return dropped == 0 ? Double.MAX_VALUE : nanos / dropped;
  }
}
