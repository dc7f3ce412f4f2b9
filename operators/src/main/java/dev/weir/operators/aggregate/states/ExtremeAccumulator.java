package dev.weir.operators.aggregate.states;

import dev.weir.core.Cancellation;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;
import dev.weir.vectors.Batch;
import dev.weir.vectors.ColumnBounds;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the least or greatest value and, for {@code min_by} and {@code max_by}, another from its
 * row.
 */
record ExtremeAccumulator(Kept best, @Nullable Kept carried) implements Accumulator {
  record Shape(Storage input, boolean greatest) {}

  /**
   * A value that a group keeps.
   *
   * @param seenOffset where the byte is that says there is one; for a string, the address and size
   *     of the room that the group has for it follow
   */
  record Kept(int argument, int offset, int seenOffset, Loop loop) {
    Kept(int argument, int offset, int seenOffset, Shape shape) {
      this(argument, offset, seenOffset, TEMPLATE.get(shape));
    }

    Candidates of(Batch input) {
      Vector column = input.column(argument);
      return new Candidates(this, column.values(), column.width(), column.nulls(), 1, 1);
    }

    Candidates of(long rows, long width) {
      return new Candidates(this, rows + offset, width, rows + seenOffset, width, 0);
    }
  }

  /** Evenly spaced values, of which those whose flag is {@code absent} are null. */
  record Candidates(Kept kept, long values, long stride, long flags, long flagStride, int absent) {
    boolean isNull(int position) {
      return flags != 0 && Raw.getByte(flags + position * flagStride) == absent;
    }

    Candidates from(int position) {
      return new Candidates(
          kept,
          values + position * stride,
          stride,
          flags == 0 ? 0 : flags + position * flagStride,
          flagStride,
          absent);
    }

    /** Makes one of them the value that a group's row keeps. */
    void keep(int position, long row, @Nullable ByteHeap heap) {
      if (isNull(position)) {
        Raw.putByte(row + kept.seenOffset(), (byte) 0);
      } else {
        kept.loop()
            .keep(values + position * stride, row + kept.offset(), row + kept.seenOffset(), heap);
      }
    }
  }

  /** The code for one kind of input. */
  interface Loop {
    void fold(
        Candidates candidates, @Nullable Candidates carried, int count, long groups, States states);

    void keep(long value, long best, long seen, @Nullable ByteHeap heap);

    /** Returns whether no value within some bounds is better than the one at an address. */
    boolean isUnbeaten(long best, ColumnBounds bounds);

    /** Returns the position of the first of a column's best values, or -1 if all are null. */
    int find(long values, long nulls, int count, Cancellation cancellation);
  }

  private static final KernelTemplate<Shape, Loop> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), ExtremeKernel.class, Loop.class);

  @Override
  public void update(Batch input, long groups, States states) {
    Candidates others = carried == null ? null : carried.of(input);
    best.loop().fold(best.of(input), others, input.size(), groups, states);
  }

  @Override
  public void updateOne(Batch input, long groups, States states) {
    ColumnBounds bounds = input.bounds(best.argument());
    long row = states.row(groups, 0);
    if (bounds != null
        && Raw.getByte(row + best.seenOffset()) != 0
        && best.loop().isUnbeaten(row + best.offset(), bounds)) {
      return;
    }
    Vector column = input.column(best.argument());
    // The first row stands for all those of a constant, which so is never written out.
    boolean isConstant = column.encoding() == Vector.Encoding.CONSTANT && !column.isConstantNull();
    Candidates all =
        isConstant ? new Candidates(best, column.constantValue(), 0, 0, 1, 1) : best.of(input);
    int count = isConstant ? Math.min(input.size(), 1) : input.size();
    int found = best.loop().find(all.values(), all.flags(), count, states.cancellation);
    if (found >= 0) {
      Candidates others = carried == null ? null : carried.of(input).from(found);
      best.loop().fold(all.from(found), others, 1, groups, states);
    }
  }

  @Override
  public void merge(long rows, int count, long groups, States states) {
    Candidates others = carried == null ? null : carried.of(rows, states.width);
    best.loop().fold(best.of(rows, states.width), others, count, groups, states);
  }
}
