package dev.weir.formats.parquet.pages;

import dev.weir.memory.Raw;

/**
 * Decompresses a Snappy page 64 KiB at a time. The format is one run of literals and copies, but
 * its compressors start afresh every 64 KiB, so each such fragment is valid alone once it is given
 * a length. A fragment that is not, because it copies from an earlier one, is refused by the
 * decompressor, and the page is then read whole.
 */
final class SnappyStream implements PageStream {
  private static final int LENGTH_BYTES = 3;
  private static final int LONGEST_TAG = 5;
  private static final int READ_STEP = 16 * 1024;
  private static final int MOST_STORED = 96 * 1024;

  private final StoredPage page;
  private final Codecs codecs;
  private int offset;
  private int left;
  private boolean started;
  private long stored;
  private int loaded;

  SnappyStream(StoredPage page, int offset, int size, Codecs codecs) {
    this.page = page;
    this.offset = offset;
    this.left = size;
    this.codecs = codecs;
  }

  @Override
  public int read(long address, int room) {
    stored = codecs.compressed(LENGTH_BYTES + MOST_STORED) + LENGTH_BYTES;
    loaded = 0;
    if (!started) {
      started = true;
      skipLength();
    }
    int size = Math.min(left, LEAST_ROOM);
    int end = findEnd(size);
    if (end < 0) {
      return INDIVISIBLE;
    }
    long fragment = stored - LENGTH_BYTES;
    Raw.putByte(fragment, (byte) (size | 0x80));
    Raw.putByte(fragment + 1, (byte) (size >>> 7 | 0x80));
    Raw.putByte(fragment + 2, (byte) (size >>> 14));
    if (!codecs.trySnappy(fragment, LENGTH_BYTES + end, address, size)) {
      return INDIVISIBLE;
    }
    offset += end;
    left -= size;
    return size;
  }

  private void skipLength() {
    do {
      page.read(offset++, stored, 1);
    } while (Raw.getByte(stored) < 0);
  }

  /** Returns where the elements that make exactly {@code size} bytes end, or -1 if none do. */
  private int findEnd(int size) {
    long at = 0;
    long made = 0;
    while (made < size) {
      if (at + LONGEST_TAG > loaded && load(at + LONGEST_TAG) <= at) {
        return -1;
      }
      long word = Raw.getLong(stored + at);
      int upper = (int) word >>> 2 & 63;
      int kind = (int) word & 3;
      if (kind != 0) {
        made += kind == 1 ? (upper & 7) + 4 : upper + 1;
        at += 1 + (1 << (kind - 1));
      } else {
        int extra = Math.max(0, upper - 59);
        long literal = 1 + (extra == 0 ? upper : word >>> 8 & ~(-1L << (8 * extra)));
        made += literal;
        at += 1 + extra + literal;
      }
    }
    return made == size && load(at) >= at ? (int) at : -1;
  }

  /** Tries to have this many bytes of the fragment in memory, and returns how many there are. */
  private int load(long bytes) {
    int goal = (int) Math.min(bytes + READ_STEP, Math.min(MOST_STORED, page.size() - offset));
    if (bytes > loaded && goal > loaded) {
      page.read(offset + loaded, stored + loaded, goal - loaded);
      loaded = goal;
    }
    return loaded;
  }
}
