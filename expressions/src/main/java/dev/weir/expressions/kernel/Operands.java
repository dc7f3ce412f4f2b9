package dev.weir.expressions.kernel;

import dev.weir.core.Sizes;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a call that may have any number, each used before the next is computed. Only the
 * first few keep their vectors from batch to batch, so memory does not grow with the list.
 */
public final class Operands implements AutoCloseable {
  private static final int KEPT = 128;
  private static final long LONG_BYTES = Sizes.MIB;

  private final List<Expression> expressions;
  private final CompileContext context;
  private final @Nullable Evaluator[] kept;
  private @Nullable Workspace passing;

  public Operands(List<Expression> expressions, CompileContext context) {
    this.expressions = expressions;
    this.context = context;
    kept = new Evaluator[expressions.size()];
  }

  public int size() {
    return expressions.size();
  }

  /** Returns whether an argument is one of those that keep their memory. */
  public boolean keeps(int position) {
    return position < KEPT;
  }

  /** Returns one argument's values, valid until this or {@link #close} is next called. */
  public Vector evaluate(int position, Batch input) {
    // A volatile argument would start its sequence again with each new evaluator.
    if (position >= KEPT && !Expressions.isVolatile(expressions.get(position))) {
      return evaluateInPassing(expressions.get(position), input);
    }
    Evaluator evaluator = kept[position];
    if (evaluator == null) {
      evaluator = context.compile(expressions.get(position));
      kept[position] = evaluator;
    }
    return evaluator.evaluate(input);
  }

  private Vector evaluateInPassing(Expression expression, Batch input) {
    close();
    Workspace own = context.workspace();
    own.cancellation().check();
    passing =
        new Workspace(
            own.reservation().budget().reservation("long expression"),
            own.batchRows(),
            own.maxValueBytes(),
            own.cancellation().part());
    return context.within(passing).compile(expression).evaluate(input);
  }

  /**
   * Returns whether one pass over a vector's values is too long to go unchecked, as when its rows
   * share a long one.
   */
  public static boolean isLong(Vector values) {
    return Storage.of(values.type()) == Storage.VIEW
        && Views.outsideBytes(values.values(), Views.BYTES, values.size()) > LONG_BYTES;
  }

  /** Copies a vector's first value, which is not null, to a row of another, all off the heap. */
  public static void copyFirst(Vector from, Vector to, int row) {
    long target = to.values() + (long) row * to.width();
    Raw.copy(from.values(), target, to.width());
    if (Storage.of(to.type()) == Storage.VIEW) {
      Views.own(target, to.heap());
    }
  }

  /** Ends the work on one batch. The operands can be used again. */
  @Override
  public void close() {
    if (passing != null) {
      passing.cancellation().heap().close();
      passing.reservation().close();
      passing = null;
    }
  }
}
