package dev.weir.formats.output;

import dev.weir.expressions.kernel.Utf8;
import dev.weir.memory.Buffer;
import dev.weir.memory.Raw;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.OutputStream;

/** Native bytes that grow at the end, for one thread. Numbers are little-endian. */
public final class Bytes {
  /** The JDK copies each write from the heap through a native block of its size. */
  static final int LARGEST_WRITE = 64 * 1024;

  private final Buffer buffer;
  private long size;

  public Bytes(Workspace workspace) {
    buffer = workspace.buffer();
  }

  /** Returns where the bytes start, until more are added. */
  public long address() {
    return buffer.address();
  }

  public long size() {
    return size;
  }

  /** Returns the address of the end, with room after it; {@link #endAt} says how much was used. */
  public long reserve(long room) {
    return buffer.grow(size + room, size) + size;
  }

  public void endAt(long address) {
    size = address - buffer.address();
  }

  /** Adds bytes for the caller to fill, and returns their address. */
  public long extend(long length) {
    long start = reserve(length);
    size += length;
    return start;
  }

  public void add(char ascii) {
    Raw.putByte(extend(1), (byte) ascii);
  }

  public void add(CharSequence ascii) {
    long to = extend(ascii.length());
    for (int at = 0; at < ascii.length(); at++) {
      Raw.putByte(to + at, (byte) ascii.charAt(at));
    }
  }

  public void add(byte[] bytes) {
    Raw.copyFromArray(bytes, 0, extend(bytes.length), bytes.length);
  }

  public void add(long address, long length) {
    Utf8.copy(address, length, extend(length));
  }

  public void clear() {
    size = 0;
  }

  /** Clears the bytes and frees their memory. */
  public void release() {
    clear();
    buffer.close();
  }

  /** Returns an array for {@link #writeTo}, to use again and again. */
  public static byte[] newTransfer() {
    return new byte[LARGEST_WRITE];
  }

  public void writeTo(OutputStream out, byte[] transfer) throws IOException {
    if (out instanceof OutputFile file && size > 0) {
      file.write(Raw.segment(address(), size).asByteBuffer());
      return;
    }
    for (long done = 0; done < size; done += transfer.length) {
      int length = (int) Math.min(transfer.length, size - done);
      Raw.copyToArray(address() + done, transfer, 0, length);
      out.write(transfer, 0, length);
    }
  }
}
