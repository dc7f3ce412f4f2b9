package dev.weir.arrow;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;

/** One of Arrow's buffers, which nothing may be read outside of. */
record Span(long address, long length) {
  static void require(boolean sound, String otherwise) {
    if (!sound) {
      throw new WeirException(
          ErrorCode.MALFORMED_FILE, "The Arrow data is damaged: " + otherwise + ".");
    }
  }

  /** Returns its address, unless it is shorter than this. */
  long holding(long bytes) {
    require(bytes >= 0 && bytes <= length, "a buffer is too short");
    return address;
  }

  /** Returns the address of some of its bytes. */
  long range(long start, long bytes) {
    require(start >= 0 && bytes >= 0 && bytes <= length - start, "an offset is out of range");
    return address + start;
  }
}
