package dev.weir.arrow;

import dev.weir.memory.Raw;

/**
 * One of Arrow's buffers as it is being filled, in the engine's memory or in an Arrow allocator's.
 */
abstract class Region {
  private long address;
  private long capacity;
  private long size;

  /** Returns memory of at least a size that starts with the bytes kept, and frees what it had. */
  abstract Span grow(long bytes, long kept);

  final long address() {
    return address;
  }

  final long size() {
    return size;
  }

  /** Makes room for this many bytes in all. */
  final void reserve(long bytes) {
    if (bytes > capacity) {
      Span larger = grow(Math.max(bytes, capacity + capacity / 2), size);
      address = larger.address();
      capacity = larger.length();
    }
  }

  /** Returns the address at which to write some more bytes. */
  final long extend(long bytes) {
    reserve(size + bytes);
    size += bytes;
    return address + size - bytes;
  }

  /** Adds bytes of one value until it has at least this many. */
  final void padTo(long bytes, int value) {
    if (bytes > size) {
      long added = bytes - size;
      Raw.fill(extend(added), added, (byte) value);
    }
  }

  final void clear() {
    size = 0;
  }
}
