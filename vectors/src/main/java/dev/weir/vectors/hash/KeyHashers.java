package dev.weir.vectors.hash;

import dev.weir.vectors.KernelTemplate;
import dev.weir.vectors.rows.KeyShape;
import java.lang.invoke.MethodHandles;

/** Holds the copies of {@link HashKernel}. */
final class KeyHashers {
  static final KernelTemplate<KeyShape, KeyHasher> TEMPLATE =
      new KernelTemplate<>(MethodHandles.lookup(), HashKernel.class, KeyHasher.class);

  private KeyHashers() {}
}
