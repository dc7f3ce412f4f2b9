package dev.weir.shuffle;

import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;

/** Moves evenly spaced integers of one width to and from a few bits each. */
interface BitLoops {
  record Shape(int width) {}

  KernelTemplate<Shape, BitLoops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), BitKernel.class, BitLoops.class);

  /** The bytes before the bits: the least value (8), and the bits of each distance from it (1). */
  int HEADER = 9;

  /** Packs one value or more, and returns the end. It may write 8 bytes past that. */
  long pack(long values, long stride, int count, long to);

  /** Unpacks values, and returns the end of their bits. It may read 8 bytes past that. */
  long unpack(long from, int count, long values, long stride);
}
