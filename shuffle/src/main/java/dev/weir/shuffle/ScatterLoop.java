package dev.weir.shuffle;

import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.rows.RowShape;
import java.lang.invoke.MethodHandles;

/** The loop that scatters rows of one shape into open pages. */
interface ScatterLoop {
  /** The shape of the one copy that serves rows of any shape, at some cost for each. */
  RowShape ANY = new RowShape(0, 0, 0, 0);

  KernelTemplate<RowShape, ScatterLoop> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), ScatterKernel.class, ScatterLoop.class);

  /**
   * Copies consecutive rows, from {@code first}, to the 16-byte cursors that their 32-bit partition
   * numbers choose. A cursor is where the next row goes and where the room ends, which moves down
   * as long strings are put after it. Returns the first row that finds no room, or {@code count}.
   */
  int distribute(RowShape shape, long rows, long partitions, int first, int count, long cursors);
}
