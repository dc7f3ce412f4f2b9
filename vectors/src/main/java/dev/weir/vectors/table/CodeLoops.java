package dev.weir.vectors.table;

import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** The loops that treat integers of one width as small codes. */
public interface CodeLoops {
  /** A width in bytes. */
  record Shape(int width) {}

  KernelTemplate<Shape, CodeLoops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), CodeKernel.class, CodeLoops.class);

  static CodeLoops of(int width) {
    return TEMPLATE.get(new Shape(width));
  }

  /** Widens a least and a greatest value to cover evenly spaced values, skipping flagged ones. */
  void bound(long values, int stride, long nulls, int count, long[] bounds);

  /**
   * Appends a digit to each row's 32-bit number: the value's distance from {@code least}, or for a
   * null the last digit of the radix.
   *
   * @param numbers the numbers so far, or 0 to start them
   * @return whether every distance was below that last digit
   */
  boolean append(
      long values, long nulls, int count, long least, int radix, long numbers, long into);
}
