package dev.weir.formats.parquet.pages;

import dev.weir.memory.Raw;
import dev.weir.vectors.Views;

/** Byte arrays that each follow their length. The views point into the page. */
final class PlainStrings implements ValueDecoder {
  private final PageInput input;
  private final DecoderBuffers buffers;

  PlainStrings(PageInput input, DecoderBuffers buffers) {
    this.input = input;
    this.buffers = buffers;
  }

  /** Also checks the lengths, and brings the values into memory together, for {@link #decode}. */
  @Override
  public int fit(int count, int bytes) {
    input.peek(Math.min(input.remaining(), bytes + (4L + Views.INLINE) * count));
    long first = Integer.toUnsignedLong(Raw.getInt(input.peek(4)));
    input.expect(4 + first);
    buffers.workspace().checkValueSize(first);
    long start = input.peek(4 + first);
    long end = start + input.buffered();
    long at = start + 4 + first;
    long outside = first;
    int fitted = 1;
    for (; fitted < count; fitted++) {
      // At the end of the input this loads from the slack, and the test below fails whatever it is.
      long length = Integer.toUnsignedLong(Raw.getInt(at));
      at += 4 + length;
      outside += length > Views.INLINE ? length : 0;
      if (at > end || outside > bytes) {
        break;
      }
    }
    return fitted;
  }

  @Override
  public long decode(int count) {
    long views = buffers.values().ensure((long) count * Views.BYTES);
    long start = input.peek(0);
    long at = start;
    for (int index = 0; index < count; index++) {
      int length = Raw.getInt(at);
      Views.point(views + (long) index * Views.BYTES, at + 4, length);
      at += 4L + length;
    }
    input.take(at - start);
    return views;
  }
}
