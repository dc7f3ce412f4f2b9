package dev.weir.vectors;

import dev.weir.memory.Buffer;
import dev.weir.memory.ByteHeap;
import dev.weir.memory.Raw;

/** Builds one array, map or struct at a time, as {@link Member} lays it out. For one thread. */
public final class NestedWriter {
  private final Workspace workspace;
  private final Buffer buffer;
  private long size;

  public NestedWriter(Workspace workspace) {
    this.workspace = workspace;
    buffer = workspace.buffer();
  }

  public long size() {
    return size;
  }

  /** Returns where the bytes start, until more are added. */
  public long address() {
    return buffer.address();
  }

  /** Forgets the bytes after the first few. */
  public NestedWriter truncate(long bytes) {
    size = bytes;
    return this;
  }

  private long room(long bytes) {
    if (size + bytes > buffer.capacity()) {
      workspace.checkValueSize(size);
      buffer.grow(size + bytes, size);
    }
    return buffer.address() + size;
  }

  private void put(byte next) {
    Raw.putByte(room(1), next);
    size++;
  }

  public void addNull() {
    put(Member.NULL);
  }

  /** Starts a member that is itself nested. */
  public void begin() {
    put(Member.PRESENT);
  }

  /** Ends an array or a map. */
  public void end() {
    put(Member.END);
  }

  /**
   * Adds the value at an address, which is laid out as in a vector, or a null for the address 0.
   */
  public void add(Member member, long value) {
    if (value == 0) {
      addNull();
    } else if (member.width > 0) {
      member.write(value, room(1 + 2 * Long.BYTES));
      size += 1L + member.width;
    } else if (member.nested) {
      begin();
      addEncoded(Views.data(value), Views.length(value));
    } else {
      addString(member, value);
    }
  }

  /** Adds values that are not null, and lie a stride apart. */
  public void addAll(Member member, long values, int count, int stride) {
    int width = member.width;
    if (width == 0 || width > Long.BYTES) {
      for (int at = 0; at < count; at++) {
        add(member, values + (long) at * stride);
      }
      return;
    }
    long to = room(count * (1L + width) + Long.BYTES);
    for (int at = 0; at < count; at++, to += 1 + width) {
      Raw.putByte(to, Member.PRESENT);
      Raw.putLong(
          to + 1, Long.reverseBytes(member.ordered(Raw.get(values + (long) at * stride, width))));
    }
    size += count * (1L + width);
  }

  private void addString(Member member, long view) {
    long data = Views.data(view);
    int length = Views.length(view);
    if (!(length >= Long.BYTES ? addUnescaped(data, length) : addShort(data, length))) {
      long bytes = member.size(view);
      member.write(view, room(bytes + Long.BYTES));
      size += bytes;
    }
  }

  /** Adds less than a word of bytes, unless any needs escaping. */
  private boolean addShort(long data, int length) {
    long word = Views.load(data, length);
    long to = room(1 + Long.BYTES);
    Raw.putByte(to, Member.PRESENT);
    // The word's padding is the end.
    Raw.putLong(to + 1, word);
    boolean plain = NestedCursor.specials(word | -1L << (Byte.SIZE * length)) == 0;
    size += plain ? length + 2L : 0;
    return plain;
  }

  /** Adds a word or more of bytes, unless any needs escaping. */
  private boolean addUnescaped(long data, int length) {
    long to = room(length + 2L);
    long specials = 0;
    int last = length - Long.BYTES;
    // Short values all take the same steps, some of them on the last word again.
    for (int at = 0; at < length; at += 4 * Long.BYTES) {
      for (int step = 0; step < 4 * Long.BYTES; step += Long.BYTES) {
        int offset = Math.min(at + step, last);
        long word = Raw.getLong(data + offset);
        specials |= NestedCursor.specials(word);
        Raw.putLong(to + 1 + offset, word);
      }
    }
    Raw.putByte(to, Member.PRESENT);
    Raw.putByte(to + 1 + length, Member.END);
    size += specials == 0 ? length + 2L : 0;
    return specials == 0;
  }

  /** Adds members as another value has them. */
  public void addEncoded(long from, long length) {
    long to = room(length + Long.BYTES);
    if (length >= Long.BYTES) {
      Views.copyLong(from, to, (int) length);
    } else {
      Raw.putLong(to, Views.load(from, (int) length));
    }
    size += length;
  }

  /** Makes a view of what has been written, with a copy of it in a heap. */
  public void finish(long view, ByteHeap heap) {
    workspace.checkValueSize(size);
    Views.copy(view, address(), (int) size, heap);
  }
}
