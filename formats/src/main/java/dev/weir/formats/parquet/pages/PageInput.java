package dev.weir.formats.parquet.pages;

import static java.util.Objects.requireNonNull;

import dev.weir.formats.parquet.decoding.Damage;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over a page's decompressed bytes, and the check on every length read from them. A large
 * page slides through a window, so an address is good only until the next call that asks for bytes.
 */
final class PageInput implements AutoCloseable {
  /** How far past the bytes asked for a decoder may load whole words. */
  static final int SLACK = 16;

  private final Buffer window;
  private final Codecs codecs;
  private final long largestWholePage;
  private @Nullable Streamed streamed;
  private long position;
  private long limit;
  private int pending;

  private record Streamed(
      PageStream stream, CompressionCodec codec, StoredPage page, int offset, int size) {}

  PageInput(PageContext context) {
    window = context.workspace.buffer();
    codecs = context.codecs;
    largestWholePage = context.largestWholePage;
  }

  /** Returns the address at which to write this many bytes, which are then the input. */
  long fill(long size) {
    close();
    position = window.ensure(size + SLACK);
    limit = position + size;
    return position;
  }

  /** Makes the part of a page from {@code offset} on the input, all in memory. */
  void load(CompressionCodec codec, StoredPage page, int offset, int size) {
    long address = fill(size);
    if (size > 0) {
      codecs.readWhole(codec, page, offset, address, size);
    }
  }

  /** Makes the part of a page from {@code offset} on the input, to be read as it is needed. */
  void open(CompressionCodec codec, StoredPage page, int offset, int size) {
    if (size <= largestWholePage || !Codecs.canStream(codec)) {
      load(codec, page, offset, size);
      return;
    }
    fill(0);
    streamed = new Streamed(codecs.stream(codec, page, offset, size), codec, page, offset, size);
    pending = size;
  }

  long remaining() {
    return buffered() + pending;
  }

  /** Returns how many bytes can be had without the window moving. */
  long buffered() {
    return limit - position;
  }

  /** Moves back over bytes, in a page that had all its remaining bytes buffered before them. */
  void rewind(long bytes) {
    position -= bytes;
  }

  /** Fails unless the page has this many more bytes. */
  void expect(long bytes) {
    Damage.require(bytes >= 0 && bytes <= remaining(), "a page ends before its values do");
  }

  /** Returns the address of the next bytes, without moving past them. */
  long peek(long bytes) {
    if (Long.compareUnsigned(bytes, buffered()) > 0) {
      refill(bytes);
    }
    return position;
  }

  /** Returns the address of the next bytes, and moves past them. */
  long take(long bytes) {
    long address = peek(bytes);
    position += bytes;
    return address;
  }

  long takeUnsignedInt() {
    return Integer.toUnsignedLong(Raw.getInt(take(4)));
  }

  long takeVarint() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = Raw.getByte(take(1));
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw Damage.of("a number has too many bytes");
  }

  private void refill(long bytes) {
    expect(bytes);
    Streamed source = requireNonNull(streamed);
    long kept = buffered();
    Raw.copy(position, window.address(), kept);
    position = window.grow(bytes + PageStream.LEAST_ROOM + SLACK, kept);
    limit = position + kept;
    while (buffered() < bytes) {
      int room = (int) Math.min(pending, window.capacity() - SLACK - buffered());
      int count = source.stream.read(limit, room);
      if (count == PageStream.INDIVISIBLE) {
        long left = remaining();
        load(source.codec, source.page, source.offset, source.size);
        position = limit - left;
      } else {
        limit += count;
        pending -= count;
      }
    }
  }

  /** Ends the stream, if there is one. The window belongs to the driver. */
  @Override
  public void close() {
    pending = 0;
    if (streamed != null) {
      PageStream stream = streamed.stream;
      streamed = null;
      stream.close();
    }
  }
}
