package dev.weir.shuffle.batches;

import org.jspecify.annotations.Nullable;

/** The packers for each pair of widths, found without a lookup. */
final class Packers {
  /** Filled without a lock: a kernel has no state to publish. */
  private static final @Nullable Packer[][] BY_WIDTHS = new Packer[9][2 * 9];

  private Packers() {}

  static Packer of(int width, int packedWidth) {
    return of(width, packedWidth, false);
  }

  static Packer of(int width, int packedWidth, boolean nulls) {
    int place = 2 * packedWidth + (nulls ? 1 : 0);
    Packer packer = BY_WIDTHS[width][place];
    if (packer == null) {
      packer = Packer.TEMPLATE.get(new Packer.Shape(width, packedWidth, nulls));
      BY_WIDTHS[width][place] = packer;
    }
    return packer;
  }
}
