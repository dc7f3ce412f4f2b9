package dev.weir.formats.parquet.pages;

/** A page's decompressed bytes, a part at a time, so that a large page needs little memory. */
interface PageStream extends AutoCloseable {
  /** The room that a read must offer, unless less than this is left of the page. */
  int LEAST_ROOM = 64 * 1024;

  /** What a read returns when the page turns out not to come apart. */
  int INDIVISIBLE = -1;

  /** Writes at least one byte and at most {@code room}, and returns how many. */
  int read(long address, int room);

  @Override
  default void close() {}
}
