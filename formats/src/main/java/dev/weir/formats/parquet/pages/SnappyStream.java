package dev.weir.formats.parquet.pages;

import dev.weir.memory.Raw;

/**
 * Decompresses a Snappy page 64 KiB at a time. The format is one run of literals and copies, but
 * its compressors start afresh every 64 KiB, so each such fragment can be decoded alone. At a
 * fragment that cannot, because it copies from an earlier one, the page is read whole.
 */
final class SnappyStream implements PageStream {
  /** More than any compressor makes of a fragment. */
  private static final int MOST_STORED = 80 * 1024;

  private final StoredPage page;
  private final Codecs codecs;
  private int offset;
  private int left;
  private boolean started;
  private int expected = MOST_STORED;

  SnappyStream(StoredPage page, int offset, int size, Codecs codecs) {
    this.page = page;
    this.offset = offset;
    this.left = size;
    this.codecs = codecs;
  }

  @Override
  public int read(long address, int room) {
    long stored = codecs.compressed(MOST_STORED);
    // The page starts with its size.
    for (; !started; started = Raw.getByte(stored) >= 0) {
      page.read(offset++, stored, 1);
    }
    int size = Math.min(left, LEAST_ROOM);
    int used = decode(stored, size == left ? MOST_STORED : expected, address, size);
    if (used < 0) {
      used = decode(stored, MOST_STORED, address, size);
    }
    if (used < 0) {
      return INDIVISIBLE;
    }
    expected = Math.min(MOST_STORED, used + used / 16 + 256);
    offset += used;
    left -= size;
    return size;
  }

  private int decode(long stored, int most, long address, int size) {
    int length = Math.min(most, page.size() - offset);
    page.read(offset, stored, length);
    return codecs.snappy.decode(stored, length, address, size);
  }
}
