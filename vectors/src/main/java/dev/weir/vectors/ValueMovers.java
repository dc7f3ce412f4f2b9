package dev.weir.vectors;

import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The copies of {@link MoveKernel}, with those for column widths found without a lookup. */
final class ValueMovers {
  record Shape(int width) {}

  private static final KernelTemplate<Shape, ValueMover> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), MoveKernel.class, ValueMover.class);

  /** Filled without a lock: a kernel has no state to publish. */
  private static final @Nullable ValueMover[] NARROW = new ValueMover[Views.BYTES + 1];

  private ValueMovers() {}

  static ValueMover of(int width) {
    if (width >= NARROW.length) {
      return TEMPLATE.get(new Shape(width));
    }
    ValueMover mover = NARROW[width];
    if (mover == null) {
      mover = TEMPLATE.get(new Shape(width));
      NARROW[width] = mover;
    }
    return mover;
  }
}
