package dev.weir.formats.parquet.pages;

import dev.weir.memory.Raw;
import dev.weir.vectors.Views;

/** Byte arrays that each follow their length. The views point into the page. */
final class PlainStrings implements ValueDecoder {
  private final PageInput input;
  private final DecoderBuffers buffers;
  private int fitted;
  private long fittedBytes;

  PlainStrings(PageInput input, DecoderBuffers buffers) {
    this.input = input;
    this.buffers = buffers;
  }

  /** Also checks the lengths and makes the views, which costs little while a length loads. */
  @Override
  public int fit(int count, int bytes) {
    long first = Integer.toUnsignedLong(Raw.getInt(input.peek(4)));
    input.expect(4 + first);
    buffers.workspace().checkValueSize(first);
    long views = buffers.values().ensure((long) count * Views.BYTES);
    long most =
        Math.max(4 + first, Math.min(input.remaining(), bytes + (4L + Views.INLINE) * count));
    long outside = Math.max(first, bytes);
    // Moving the window copies what is left in it, so that waits until too little is.
    point(input.peek(4 + first), Math.min(most, input.buffered()), outside, count, views);
    if (fitted < count && input.buffered() < most) {
      point(input.peek(most), most, outside, count, views);
    }
    return fitted;
  }

  /** Makes views of the values that lie whole within some bytes, with no more than some outside. */
  private void point(long start, long bytes, long mostOutside, int count, long views) {
    long room = mostOutside;
    long end = start + bytes;
    long at = start;
    long view = views;
    for (long lastView = views + (long) count * Views.BYTES; view < lastView; view += Views.BYTES) {
      // At the end of the input this loads from the slack.
      long length = Integer.toUnsignedLong(Raw.getInt(at));
      long isLong = (Views.INLINE - length) >> 63;
      room -= length & isLong;
      if (at + 4 + length > end || room < 0) {
        break;
      }
      Views.pointPadded(view, at + 4, length, at + 4);
      at += 4 + length;
    }
    fitted = (int) ((view - views) / Views.BYTES);
    fittedBytes = at - start;
  }

  @Override
  public long decode(int count) {
    long views = buffers.values().address();
    long bytes = count == fitted ? fittedBytes : 0;
    for (int index = 0; count < fitted && index < count; index++) {
      bytes += 4L + Views.length(views + (long) index * Views.BYTES);
    }
    input.take(bytes);
    return views;
  }
}
