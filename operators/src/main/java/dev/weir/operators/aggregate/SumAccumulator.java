package dev.weir.operators.aggregate;

import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.rows.RowBlock;
import java.lang.invoke.MethodHandles;

/**
 * Adds a column up. The value under a null is zero, so nulls need no test.
 *
 * <p>An integer sum wraps around, and one more word counts the wraps. So only the true total can
 * overflow, in whatever order the rows came and however they were partitioned.
 */
record SumAccumulator(int argument, int offset, Loops loops) implements Accumulator {
  record Shape(Storage input) {}

  /** The loops for one kind of input. {@code states} is the state's address in row 0. */
  interface Loops {
    void add(long values, int count, long groups, long states, long width);

    void addAll(long values, int count, long state);

    void merge(long partials, int count, long groups, long states, long width);
  }

  private static final KernelTemplate<Shape, Loops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), SumKernel.class, Loops.class);

  SumAccumulator(int argument, int offset, Storage input) {
    this(argument, offset, TEMPLATE.get(new Shape(input)));
  }

  /** Returns the 8-byte words of the state: a double, or an integer and then its wraps. */
  static int stateWords(Storage input) {
    return input == Storage.FLOAT64 ? 1 : input == Storage.INT128 ? 3 : 2;
  }

  @Override
  public void update(Batch input, long groups, RowBlock table) {
    long values = input.column(argument).values();
    loops.add(values, input.size(), groups, table.row(0) + offset, table.layout().width());
  }

  @Override
  public void updateOne(Batch input, long groups, RowBlock table) {
    long state = table.row(Raw.getInt(groups)) + offset;
    loops.addAll(input.column(argument).values(), input.size(), state);
  }

  @Override
  public void merge(long rows, int count, long groups, RowBlock table) {
    loops.merge(rows + offset, count, groups, table.row(0) + offset, table.layout().width());
  }
}
