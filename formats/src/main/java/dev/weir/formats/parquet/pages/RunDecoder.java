package dev.weir.formats.parquet.pages;

import dev.weir.formats.parquet.decoding.BitPacking;
import dev.weir.formats.parquet.decoding.CodeLookup;
import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.memory.Raw;
import dev.weir.vectors.Selection;
import dev.weir.vectors.ValueMover;
import dev.weir.vectors.Vector;
import org.jspecify.annotations.Nullable;

/** Decodes Parquet's mix of repeated values and bit-packed runs, of up to 32 bits a value. */
final class RunDecoder {
  private final PageInput input;
  private int width;
  private long runLeft;
  private boolean packed;
  private int repeated;
  private int bit;
  private @Nullable CodeLookup lookup;

  RunDecoder(PageInput input) {
    this.input = input;
  }

  void start(int bitWidth) {
    Damage.require(bitWidth >= 0 && bitWidth <= Integer.SIZE, "a bit width is out of range");
    width = bitWidth;
    lookup = null;
    runLeft = 0;
  }

  /** Takes the input as nothing but packed bits, as plain booleans are. */
  void startBareBits() {
    width = 1;
    runLeft = Long.MAX_VALUE;
    packed = true;
    bit = 0;
  }

  /** Returns whether the next values are all one value, going by their run alone. */
  boolean repeats(int value, int count) {
    nextRun(0);
    return !packed && repeated == value && runLeft >= count;
  }

  void skip(int count) {
    for (int done = 0; done < count; ) {
      int run = nextRun(count - done);
      if (packed) {
        takePacked(run);
      }
      done += run;
    }
  }

  /** Writes values as 32-bit integers, and up to {@link BitPacking#FILL_SLACK} bytes more. */
  void decodeInts(long to, int count) {
    for (int done = 0; done < count; ) {
      int run = nextRun(count - done);
      long at = to + 4L * done;
      if (packed) {
        int first = bit;
        BitPacking.unpackInts(takePacked(run), first, width, run, at);
      } else {
        BitPacking.fill(at, 4L * run, Integer.toUnsignedLong(repeated) * 0x1_0000_0001L);
      }
      done += run;
    }
  }

  /**
   * Writes some of the next values as 32-bit integers, and stays where it is. Returns false if they
   * are out of order, or the page is not all in memory.
   */
  boolean pick(Selection wanted, int count, long to) {
    long remaining = input.remaining();
    if (remaining != input.buffered()) {
      return false;
    }
    long wasLeft = runLeft;
    boolean wasPacked = packed;
    int wasRepeated = repeated;
    int wasBit = bit;
    int picked = 0;
    for (int done = 0; done < count && picked < wanted.size(); ) {
      int run = nextRun(count - done);
      int first = bit;
      long bits = packed ? takePacked(run) : input.peek(0);
      // A repeated value is read as no bits of each row, added to it.
      picked =
          BitPacking.pick(
              bits,
              first,
              packed ? width : 0,
              packed ? 0 : repeated,
              done,
              run,
              wanted,
              picked,
              to);
      done += run;
    }
    input.rewind(remaining - input.remaining());
    runLeft = wasLeft;
    packed = wasPacked;
    repeated = wasRepeated;
    bit = wasBit;
    return picked == wanted.size();
  }

  /** Writes the entries that the values are the codes of, or returns false if one has none. */
  boolean lookUp(Vector entries, int entryCount, long to, int count) {
    int bytes = entries.width();
    if (lookup == null) {
      lookup = CodeLookup.of(bytes, width);
    }
    for (int done = 0; done < count; ) {
      int run = nextRun(count - done);
      long at = to + (long) done * bytes;
      int first = bit;
      if (packed) {
        if (!lookup.lookUp(takePacked(run), first, width, run, entries.values(), entryCount, at)) {
          return false;
        }
      } else if (Integer.compareUnsigned(repeated, entryCount) < 0) {
        ValueMover.of(bytes).copy(entries.values() + (long) repeated * bytes, 0, at, bytes, run);
      } else {
        return false;
      }
      done += run;
    }
    return true;
  }

  /** Writes one-bit values as bytes, inverted if {@code flip} is 1, and as many bytes more. */
  void decodeFlags(long to, int count, int flip) {
    for (int done = 0; done < count; ) {
      int run = nextRun(count - done);
      if (packed) {
        int first = bit;
        BitPacking.unpackFlags(takePacked(run), first, run, flip, to + done);
      } else {
        Damage.require(repeated >>> 1 == 0, "a flag is neither 0 nor 1");
        BitPacking.fill(to + done, run, (repeated ^ flip) * 0x0101010101010101L);
      }
      done += run;
    }
  }

  /**
   * Asks only for the bytes of the values wanted, since a writer may omit the last run's padding.
   */
  private long takePacked(int count) {
    long bits = bit + (long) count * width;
    input.peek((bits + 7) >>> 3);
    bit = (int) (bits & 7);
    return input.take(bits >>> 3);
  }

  private int nextRun(int wanted) {
    while (runLeft == 0) {
      long header = input.takeVarint();
      Damage.require(header >>> Integer.SIZE == 0, "a run is too long");
      packed = (header & 1) != 0;
      runLeft = packed ? 8 * (header >>> 1) : header >>> 1;
      bit = 0;
      if (!packed) {
        int bytes = (width + 7) / 8;
        repeated = (int) (Raw.getLong(input.take(bytes)) & ~(-1L << (8 * bytes)));
      }
    }
    int run = (int) Math.min(runLeft, wanted);
    runLeft -= run;
    return run;
  }
}
