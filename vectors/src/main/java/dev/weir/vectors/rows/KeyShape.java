package dev.weir.vectors.rows;

import dev.weir.vectors.Storage;

/**
 * What a kernel needs to know of a key: it is some string views, then plain bytes.
 *
 * @param views how many views lead the key
 * @param bytes the whole length
 */
public record KeyShape(int views, int bytes) {
  /** Returns the shape of one value that is not null, as it lies in a vector. */
  public static KeyShape of(Storage storage) {
    return new KeyShape(storage == Storage.VIEW ? 1 : 0, storage.width());
  }

  /** Returns the length of the part that is whole 8-byte words. */
  public int wholeBytes() {
    return bytes & ~7;
  }

  /** Returns the width of the one load that covers the rest: 0, 1, 2, 4 or 8. */
  public int tailWidth() {
    int rest = bytes & 7;
    return rest <= 2 ? rest : Integer.highestOneBit(rest - 1) * 2;
  }

  /** Returns the bits of that load which belong to the key. */
  public long tailMask() {
    return (1L << (8 * (bytes & 7))) - 1;
  }
}
