package dev.weir.formats.parquet.pages;

import dev.weir.memory.Raw;
import dev.weir.vectors.Views;

/** Decodes Parquet's mix of repeated values and bit-packed runs, of up to 32 bits a value. */
final class RunDecoder {
  private final PageInput input;
  private int width;
  private long runLeft;
  private boolean packed;
  private int repeated;
  private int bit;

  RunDecoder(PageInput input) {
    this.input = input;
  }

  void start(int bitWidth) {
    Damage.require(bitWidth >= 0 && bitWidth <= Integer.SIZE, "a bit width is out of range");
    width = bitWidth;
    runLeft = 0;
  }

  /** Takes the input as nothing but packed bits, as plain booleans are. */
  void startBareBits() {
    width = 1;
    runLeft = Long.MAX_VALUE;
    packed = true;
    bit = 0;
  }

  /** Writes values as 32-bit integers. */
  void decodeInts(long to, int count) {
    for (int done = 0; done < count; ) {
      int run = nextRun(count - done);
      long at = to + 4L * done;
      if (packed) {
        int first = bit;
        BitPacking.unpackInts(takePacked(run), first, width, run, at);
      } else {
        BitPacking.fillInts(at, run, repeated);
      }
      done += run;
    }
  }

  /** Writes one-bit values as bytes, inverted if {@code flip} is 1. */
  void decodeFlags(long to, int count, int flip) {
    for (int done = 0; done < count; ) {
      int run = nextRun(count - done);
      if (packed) {
        int first = bit;
        BitPacking.unpackFlags(takePacked(run), first, run, flip, to + done);
      } else {
        Damage.require(repeated >>> 1 == 0, "a flag is neither 0 nor 1");
        Raw.fill(to + done, run, (byte) (repeated ^ flip));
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
        repeated = (int) Views.load(input.take(bytes), bytes);
      }
    }
    int run = (int) Math.min(runLeft, wanted);
    runLeft -= run;
    return run;
  }
}
