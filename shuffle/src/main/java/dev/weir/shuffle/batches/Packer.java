package dev.weir.shuffle.batches;

import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** Stores integers of one width as their unsigned distances from a base, in a smaller width. */
interface Packer {
  /** With nulls, a distance of 0 stands for null and is unpacked as 0. */
  record Shape(int width, int packedWidth, boolean nulls) {}

  KernelTemplate<Shape, Packer> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), PackKernel.class, Packer.class);

  /** Writes the least and the greatest of one value or more, as two longs. */
  void bounds(long values, int count, long into);

  /** Copies some values with another in place of the zero under each null. */
  void replaceNulls(long values, long nulls, int count, long replacement, long to);

  void pack(long values, int count, long base, long to);

  void unpack(long packed, int count, long base, long to);

  /**
   * Unpacks the values at some 32-bit indexes. A packer for nulls writes their flags too, which is
   * quicker than fetching the stored ones.
   */
  void unpack(long packed, long indexes, int count, long base, long to, long nulls);
}
