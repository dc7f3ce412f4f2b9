package dev.weir.operators.parallel;

import com.carrotsearch.hppc.procedures.IntIntProcedure;
import com.carrotsearch.hppc.procedures.LongIntProcedure;
import dev.weir.memory.Raw;
import dev.weir.operators.BatchSources;
import dev.weir.operators.OperatorContext;
import dev.weir.operators.TaskReader;
import dev.weir.shuffle.Partition;
import dev.weir.shuffle.PartitionReader;
import dev.weir.vectors.Workspace;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs loops over held data a morsel at a time, with a check for cancellation before each. A
 * parallel loop runs them as a stage, on all workers; a serial one runs them in order on the
 * calling thread. Either way, all that a loop wrote is visible to the caller, and to the next loop,
 * once it returns.
 */
public final class MorselLoop {
  private static final int BATCHES_PER_MORSEL = 8;

  /** Fewer morsels than this are done before a stage could start and end. */
  private static final int LEAST_PARALLEL_MORSELS = 4;

  /**
   * An atomic write takes about six times as long as a plain one, so fewer workers would lose to
   * one.
   */
  private static final int LEAST_ATOMIC_WORKERS = 8;

  /** Reading or clearing this many bytes takes about as long as indexing one row. */
  private static final int BYTES_PER_ROW = 32;

  /** One morsel's part of a prefix sum. */
  @FunctionalInterface
  public interface PrefixSum {
    /**
     * Writes the running sums of some items, given the sum of all before them, and returns the
     * last.
     */
    int write(int start, int count, int before);
  }

  /** A loop that sets the same bits whenever it runs. */
  @FunctionalInterface
  public interface BitPass {
    void run(boolean atomically);
  }

  private final Workspace own;
  private final int morselRows;

  /** Null if the loop is serial. */
  private final @Nullable OperatorContext context;

  private MorselLoop(Workspace own, @Nullable OperatorContext context) {
    this.own = own;
    this.context = context;
    morselRows = BATCHES_PER_MORSEL * own.batchRows();
  }

  /** Returns a loop that stays on its caller's thread, which may be a driver's. */
  public static MorselLoop serial(Workspace own) {
    return new MorselLoop(own, null);
  }

  /** Returns a loop for the query's thread, which is parallel if it is for enough rows. */
  public static MorselLoop of(long rows, OperatorContext context, Workspace own) {
    MorselLoop loop = new MorselLoop(own, context);
    return context.drivers() > 1 && rows >= (long) LEAST_PARALLEL_MORSELS * loop.morselRows
        ? loop
        : serial(own);
  }

  /** Returns whether morsels may run at once, so that writes to what they share must be atomic. */
  public boolean isParallel() {
    return context != null;
  }

  /** Returns a serial loop with the same workspace. */
  public MorselLoop asSerial() {
    return serial(own);
  }

  /**
   * Returns the loop for work that is mostly atomic writes when parallel: a serial one, unless
   * workers are many.
   */
  public MorselLoop forAtomicWrites() {
    return context == null || context.drivers() >= LEAST_ATOMIC_WORKERS ? this : asSerial();
  }

  /**
   * Gives an action the start and the length of each morsel of the numbers from 0 up to a count.
   */
  public void forRanges(int count, IntIntProcedure action) {
    int morsels = Math.ceilDiv(count, morselRows);
    forMorsels(
        morsels,
        morsel ->
            action.apply(morsel * morselRows, Math.min(morselRows, count - morsel * morselRows)));
  }

  /** Returns the sum of a function of each morsel's start and length. */
  public int sum(int count, IntBinaryOperator function) {
    AtomicInteger sum = new AtomicInteger();
    forRanges(count, (start, length) -> sum.addAndGet(function.applyAsInt(start, length)));
    return sum.get();
  }

  /**
   * Sets bits in words that morsels share. In parallel, plain writes set nearly all of them, but
   * lose those that two workers write to one word at once. A second pass then sets the missing ones
   * with {@link Atomics#setBits}, which only reads the rest. That takes half the time of one atomic
   * pass.
   */
  public void setBits(BitPass pass) {
    pass.run(false);
    if (isParallel()) {
      pass.run(true);
    }
  }

  public void zero(long address, long bytes) {
    long step = (long) BYTES_PER_ROW * morselRows;
    forMorsels(
        Math.toIntExact(Math.ceilDiv(bytes, step)),
        morsel -> Raw.zero(address + morsel * step, Math.min(step, bytes - morsel * step)));
  }

  /**
   * Computes the prefix sums of some items. In parallel that takes two passes.
   *
   * @param sum returns the sum of the items that have a start and a count, for the first pass
   */
  public void prefixSums(int count, IntBinaryOperator sum, PrefixSum prefix) {
    int[] before = new int[Math.ceilDiv(count, morselRows) + 1];
    if (context == null) {
      forRanges(count, (start, length) -> before[0] = prefix.write(start, length, before[0]));
      return;
    }
    forRanges(
        count, (start, length) -> before[start / morselRows + 1] = sum.applyAsInt(start, length));
    for (int morsel = 1; morsel < before.length; morsel++) {
      before[morsel] += before[morsel - 1];
    }
    forRanges(count, (start, length) -> prefix.write(start, length, before[start / morselRows]));
  }

  private void forMorsels(int morsels, IntConsumer action) {
    if (context == null || morsels < LEAST_PARALLEL_MORSELS) {
      for (int morsel = 0; morsel < morsels; morsel++) {
        own.cancellation().check();
        action.accept(morsel);
      }
      return;
    }
    forTasks(morsels, _ -> action, context);
  }

  /**
   * Runs numbered tasks as a stage, each in one call to the action that its driver opened. For the
   * query's thread.
   */
  public static void forTasks(
      int tasks, Function<Workspace, IntConsumer> open, OperatorContext context) {
    BatchSources.inParallel(
        tasks,
        workspace -> {
          IntConsumer action = open.apply(workspace);
          return new TaskReader() {
            @Override
            protected void begin(int number) {
              action.accept(number);
            }
          };
        },
        context);
  }

  /**
   * Gives an action the address and the length of each run of some partitions' rows.
   *
   * @param last whether nobody will read the rows again, so that their pages can be freed on the
   *     way
   */
  public void forRows(List<Partition> partitions, boolean last, LongIntProcedure action) {
    if (context == null) {
      try (PartitionReader reader = new PartitionReader(own)) {
        for (Partition partition : partitions) {
          for (open(reader, partition, last); reader.next(); ) {
            own.cancellation().check();
            action.apply(reader.rows(), reader.count());
          }
        }
      }
      return;
    }
    List<Partition> morsels =
        partitions.stream()
            .filter(partition -> partition.rows() > 0)
            .flatMap(partition ->
                partition.slices(partition.bytes() / BYTES_PER_ROW / morselRows + 1).stream())
            .toList();
    BatchSources.inParallel(
        morsels.size(),
        workspace ->
            new TaskReader() {
              private final PartitionReader reader = new PartitionReader(workspace);

              @Override
              protected void begin(int number) {
                forEach(
                    open(reader, morsels.get(number), last),
                    () -> action.apply(reader.rows(), reader.count()));
              }
            },
        context);
  }

  private static PartitionReader open(PartitionReader reader, Partition rows, boolean last) {
    return last ? reader.drain(rows) : reader.scan(rows);
  }
}
