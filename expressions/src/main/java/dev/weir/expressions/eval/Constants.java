package dev.weir.expressions.eval;

import dev.weir.core.Cancellation;
import dev.weir.core.HeapAccount;
import dev.weir.core.Planning;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.expressions.Call;
import dev.weir.expressions.Expression;
import dev.weir.expressions.Expressions;
import dev.weir.expressions.Literal;
import dev.weir.expressions.SqlText;
import dev.weir.expressions.kernel.Evaluator;
import dev.weir.memory.Budget;
import dev.weir.memory.MemoryPool;
import dev.weir.types.StructType;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Values;
import dev.weir.vectors.Vector;
import dev.weir.vectors.VectorBatch;
import dev.weir.vectors.Views;
import dev.weir.vectors.Workspace;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Computes expressions that read no column, with the same code that runs on rows. */
public final class Constants {
  /** Lends a budget for the length of one computation. */
  public interface Lender {
    Literal lend(Function<Budget, Literal> computation);
  }

  /** Planning takes no turns with other queries, so longer work is left to the workers. */
  private static final Duration LONGEST = Duration.ofSeconds(1);

  /** A value of this size takes no more heap than the call that it replaces. */
  private static final long ALWAYS_FOLDED_BYTES = 256;

  private final Lender memory;
  private final Settings settings;
  private final InstantSource clock;
  private final Instant now;

  /** The heap that the values which {@link #fold} gives may still take. */
  private long foldingRoom = HeapAccount.HEAP / 16;

  public Constants(Lender memory, Settings settings, InstantSource clock) {
    this.clock = clock;
    now = clock.instant();
    this.memory = memory;
    this.settings = settings;
  }

  /** Returns one for a single query, in which the clock stands still at the present time. */
  public Constants forQuery() {
    return new Constants(memory, settings, clock);
  }

  /** Makes one that takes its memory straight from a pool. */
  public static Constants of(MemoryPool pool) {
    return new Constants(
        computation -> {
          try (Budget budget = pool.budget("Constants")) {
            return computation.apply(budget);
          }
        },
        Settings.DEFAULTS,
        InstantSource.system());
  }

  /** Returns the value, or raises the error that a row would. Thread-safe. */
  public Literal evaluate(Expression constant) {
    return evaluate(constant, Planning::hold);
  }

  /**
   * Returns a call's value, or the call if it fails, takes long, or has a value so large that it is
   * better made off the heap. It is for the one thread that plans a query.
   */
  public Expression fold(Call constant) {
    try {
      Literal value = evaluate(constant, this::holdFolded);
      // A Java string cannot keep bytes that are not UTF-8, and has this character in their place.
      return value.value() instanceof String text && text.indexOf('\uFFFD') >= 0 ? constant : value;
    } catch (WeirException _) {
      Planning.check();
      // The error belongs to the first row that reaches the call, and there may be none.
      return constant;
    }
  }

  private void holdFolded(long bytes) {
    if (bytes > ALWAYS_FOLDED_BYTES) {
      if (bytes > foldingRoom) {
        throw new WeirException(ErrorCode.LIMIT_EXCEEDED, "The value is too large to fold.");
      }
      foldingRoom -= bytes;
      Planning.hold(bytes);
    }
  }

  /**
   * Tells {@code holder} how much heap a value of variable size needs, before it is copied there.
   */
  private Literal evaluate(Expression constant, LongConsumer holder) {
    try {
      return constant instanceof Literal literal
          ? literal
          : memory.lend(budget -> evaluate(constant, holder, budget));
    } catch (WeirException e) {
      if (e.code() != ErrorCode.TIMEOUT) {
        throw e;
      }
      Planning.check();
      throw new WeirException(
          ErrorCode.LIMIT_EXCEEDED,
          SqlText.quote(constant) + " takes too long for a constant. Compute it in a SELECT list.",
          e);
    }
  }

  private Literal evaluate(Expression constant, LongConsumer holder, Budget budget) {
    Cancellation part = Planning.cancellation().part();
    try (HeapAccount _ = part.heap()) {
      part.start(LONGEST);
      Workspace workspace =
          new Workspace(
              budget.reservation("A constant"),
              settings.get(Settings.BATCH_ROWS),
              settings.maxValueBytes(),
              part);
      EvaluationContext context = new EvaluationContext(workspace);
      context.now = now;
      Evaluator evaluator = context.compiler().compile(constant);
      Vector value = evaluator.evaluate(new VectorBatch(new StructType(), workspace).resize(1));
      if (Storage.of(constant.type()) == Storage.VIEW && !value.isNull(0)) {
        holder.accept(Expressions.heapBytes(constant.type(), Views.length(value.values())));
      }
      return new Literal(Values.get(value, 0), constant.type());
    }
  }
}
