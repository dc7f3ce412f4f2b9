package dev.weir.spark.hadoop;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.jspecify.annotations.Nullable;

/** A file that is read by position, or written from its start to its end. For one thread. */
final class HadoopChannel extends FileChannel {
  /** Each read may be a request over a network, so it takes this much at once if it is wanted. */
  private static final int LARGEST_COPY = 4 * 1024 * 1024;

  interface Size {
    long get() throws IOException;
  }

  private final @Nullable FSDataInputStream in;
  private final @Nullable FSDataOutputStream out;
  private final Size size;
  private byte[] copy = {};
  private long position;

  HadoopChannel(@Nullable FSDataInputStream in, @Nullable FSDataOutputStream out, Size size) {
    this.in = in;
    this.out = out;
    this.size = size;
  }

  private int makeRoom(ByteBuffer bytes) {
    int count = Math.min(LARGEST_COPY, bytes.remaining());
    copy = count > copy.length ? new byte[Math.min(LARGEST_COPY, 2 * count)] : copy;
    return count;
  }

  @Override
  public int read(ByteBuffer into, long from) throws IOException {
    if (in == null) {
      throw new NonReadableChannelException();
    }
    int wanted = makeRoom(into);
    int count = wanted == 0 ? 0 : in.read(from, copy, 0, wanted);
    into.put(copy, 0, Math.max(0, count));
    return count;
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    int count = read(into, position);
    position += Math.max(0, count);
    return count;
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    if (out == null) {
      throw new NonWritableChannelException();
    }
    int count = makeRoom(bytes);
    bytes.get(copy, 0, count);
    out.write(copy, 0, count);
    position += count;
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public long size() throws IOException {
    return out == null ? size.get() : position;
  }

  /** Closing a file is what makes it last, on every one of Hadoop's file systems. */
  @Override
  public void force(boolean metadata) {}

  @Override
  protected void implCloseChannel() throws IOException {
    Closeable stream = in == null ? out : in;
    if (stream != null) {
      stream.close();
    }
  }

  @Override
  public FileChannel position(long other) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long read(ByteBuffer[] into, int offset, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long write(ByteBuffer[] bytes, int offset, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public int write(ByteBuffer bytes, long at) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileChannel truncate(long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long transferTo(long from, long count, WritableByteChannel target) {
    throw new UnsupportedOperationException();
  }

  @Override
  public long transferFrom(ReadableByteChannel source, long to, long count) {
    throw new UnsupportedOperationException();
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long from, long length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileLock lock(long from, long length, boolean shared) {
    throw new UnsupportedOperationException();
  }

  @Override
  public FileLock tryLock(long from, long length, boolean shared) {
    throw new UnsupportedOperationException();
  }
}
