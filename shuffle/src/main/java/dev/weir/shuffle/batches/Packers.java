package dev.weir.shuffle.batches;

import org.jspecify.annotations.Nullable;

/** The packers for each pair of widths, found without a lookup. */
final class Packers {
  /** Filled without a lock: a kernel has no state to publish. */
  private static final @Nullable Packer[][] BY_WIDTHS = new Packer[9][9];

  private Packers() {}

  static Packer of(int width, int packedWidth) {
    Packer packer = BY_WIDTHS[width][packedWidth];
    if (packer == null) {
      packer = Packer.TEMPLATE.get(new Packer.Shape(width, packedWidth));
      BY_WIDTHS[width][packedWidth] = packer;
    }
    return packer;
  }
}
