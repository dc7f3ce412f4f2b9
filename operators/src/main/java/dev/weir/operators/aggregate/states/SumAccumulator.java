package dev.weir.operators.aggregate.states;

import dev.weir.vectors.Batch;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.packed.PackedSums;
import java.lang.invoke.MethodHandles;

/**
 * Adds a column up. The value under a null is zero, so nulls need no test.
 *
 * <p>An integer sum wraps around, and one more word counts the wraps. So only the true total can
 * overflow, in whatever order the rows came and however they were partitioned.
 */
record SumAccumulator(int argument, int offset, Storage input, Loops loops) implements Accumulator {
  record Shape(Storage input) {}

  /** The loops for one kind of input. {@code states} is the state's address in row 0. */
  interface Loops {
    void add(long values, int count, long groups, long states, long width);

    /** Adds one row's value, for a kernel that holds these loops in a constant. */
    void addOne(long values, int row, long state);

    void addAll(long values, int count, long state);

    /** Adds a sum of integers of up to 8 bytes. */
    void addTotal(long total, long state);

    void merge(long partials, int count, long groups, long states, long width);
  }

  private static final KernelTemplate<Shape, Loops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), SumKernel.class, Loops.class);

  SumAccumulator(int argument, int offset, Storage input) {
    this(argument, offset, input, loops(input));
  }

  static Loops loops(Storage input) {
    return TEMPLATE.get(new Shape(input));
  }

  /** Returns the 8-byte words of the state: a double, or an integer and then its wraps. */
  static int stateWords(Storage input) {
    return input == Storage.FLOAT64 ? 1 : input == Storage.INT128 ? 3 : 2;
  }

  @Override
  public void update(Batch batch, long groups, States states) {
    loops.add(
        batch.column(argument).values(), batch.size(), groups, states.first + offset, states.width);
  }

  @Override
  public void updateOne(Batch batch, long groups, States states) {
    long state = states.row(groups, 0) + offset;
    long total = PackedSums.of(batch, argument);
    if (total != Batch.NO_SUM) {
      loops.addTotal(total, state);
    } else {
      loops.addAll(batch.column(argument).values(), batch.size(), state);
    }
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    loops.merge(rows + offset, count, groups, states.first + offset, states.width);
  }
}
