package dev.weir.formats.parquet.pages;

import dev.weir.formats.parquet.decoding.BitPacking;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;

/** Values decoded before it is known how many of them the batch will take. */
final class Lookahead {
  /** Writes the next values, and perhaps {@link BitPacking#FILL_SLACK} bytes more. */
  interface Decoder {
    void decode(long to, int count);
  }

  private final Buffer buffer;
  private final int width;
  private final Decoder decoder;
  private int decoded;
  private int taken;

  Lookahead(Buffer buffer, int width, Decoder decoder) {
    this.buffer = buffer;
    this.width = width;
    this.decoder = decoder;
  }

  /** Returns the address of the next values, which is good until the next peek. */
  long peek(int count) {
    decoded -= taken;
    if (decoded > 0 && taken > 0) {
      Raw.copy(buffer.address() + (long) taken * width, buffer.address(), (long) decoded * width);
    }
    taken = 0;
    long address =
        buffer.grow((long) count * width + BitPacking.FILL_SLACK, (long) decoded * width);
    if (count > decoded) {
      decoder.decode(address + (long) decoded * width, count - decoded);
      decoded = count;
    }
    return address;
  }

  /** Moves past values of the last peek. */
  void take(int count) {
    taken = count;
  }

  /** Moves past values, and returns how many of them the decoder has still to pass. */
  int discard(int count) {
    int held = Math.min(count, decoded - taken);
    taken += held;
    return count - held;
  }

  boolean isEmpty() {
    return decoded == taken;
  }

  void clear() {
    decoded = 0;
    taken = 0;
  }
}
