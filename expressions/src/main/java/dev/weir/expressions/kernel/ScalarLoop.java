package dev.weir.expressions.kernel;

import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** Applies one {@link Scalar} to consecutive rows. */
interface ScalarLoop {
  /**
   * What a copy of the loop is compiled for.
   *
   * @param width the bytes of a result
   * @param firstStride the bytes from one row's argument to the next: 0 for a constant
   * @param views a bit for each argument that is a string, a binary or a nested value
   */
  record Shape(
      Scalar operation, int width, int firstStride, int secondStride, int thirdStride, int views) {}

  KernelTemplate<Shape, ScalarLoop> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), ScalarKernel.class, ScalarLoop.class);

  /**
   * Computes the rows from {@code from} that are not flagged in {@code nulls}, which may be 0, and
   * clears the others. Returns the first row that has no result, or {@code rows}.
   */
  int run(Site site, long out, long[] arguments, long nulls, int from, int rows);
}
