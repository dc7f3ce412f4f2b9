package dev.weir.operators.aggregate;

import dev.weir.vectors.Batch;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.Storage;
import dev.weir.vectors.Vector;
import dev.weir.vectors.rows.RowBlock;
import java.lang.invoke.MethodHandles;

/**
 * Keeps the least or greatest value.
 *
 * @param offset where the value is
 * @param seenOffset where the byte is that says there is one; for a string, the address and size of
 *     the room that the group has for it follow
 */
record ExtremeAccumulator(int argument, int offset, int seenOffset, Loop loop)
    implements Accumulator {
  record Shape(Storage input, boolean greatest) {}

  /** The loop for one kind of input. */
  interface Loop {
    /** Skips the rows whose flag is {@code skipped}, unless {@code flags} is 0. */
    void fold(
        ExtremeAccumulator state,
        long values,
        int stride,
        long flags,
        int flagStride,
        int skipped,
        int count,
        long groups,
        RowBlock table);
  }

  private static final KernelTemplate<Shape, Loop> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), ExtremeKernel.class, Loop.class);

  ExtremeAccumulator(int argument, int offset, int seenOffset, Shape shape) {
    this(argument, offset, seenOffset, TEMPLATE.get(shape));
  }

  @Override
  public void update(Batch input, long groups, RowBlock table) {
    Vector column = input.column(argument);
    loop.fold(
        this, column.values(), column.width(), column.nulls(), 1, 1, input.size(), groups, table);
  }

  @Override
  public void merge(long rows, int count, long groups, RowBlock table) {
    int width = table.layout().width();
    loop.fold(this, rows + offset, width, rows + seenOffset, width, 0, count, groups, table);
  }
}
