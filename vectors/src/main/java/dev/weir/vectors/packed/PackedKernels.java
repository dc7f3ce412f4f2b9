package dev.weir.vectors.packed;

import dev.weir.vectors.KernelTemplate;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Holds the copies of {@link PackedKernel}, found without a lookup. */
final class PackedKernels {
  private static final KernelTemplate<PackedLoops.Shape, PackedLoops> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), PackedKernel.class, PackedLoops.class);

  /** Filled without a lock: a kernel has no state to publish. */
  private static final @Nullable PackedLoops[] BY_WIDTH = new PackedLoops[Long.BYTES + 1];

  private PackedKernels() {}

  static PackedLoops of(int width) {
    PackedLoops loops = BY_WIDTH[width];
    if (loops == null) {
      loops = TEMPLATE.get(new PackedLoops.Shape(width));
      BY_WIDTH[width] = loops;
    }
    return loops;
  }
}
