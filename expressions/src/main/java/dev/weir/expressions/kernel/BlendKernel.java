package dev.weir.expressions.kernel;

import dev.weir.memory.Raw;
import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.ValueMover;
import java.lang.invoke.MethodHandles;

/** The loop of {@link BlendEvaluator}, copied for each width. */
final class BlendKernel implements BlendEvaluator.Loop {
  private static final int WIDTH =
      KernelTemplate.shape(MethodHandles.lookup(), BlendEvaluator.Shape.class).width();
  private static final ValueMover MOVER = ValueMover.of(WIDTH);

  @Override
  public void blend(
      long flags, long yes, long yesStride, long no, long noStride, int count, long into) {
    for (int row = 0; row < count; row++, yes += yesStride, no += noStride) {
      MOVER.move(no ^ ((yes ^ no) & -Raw.getByte(flags + row)), into + (long) row * WIDTH);
    }
  }
}
