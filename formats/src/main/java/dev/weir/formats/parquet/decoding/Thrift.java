package dev.weir.formats.parquet.decoding;

import dev.weir.errors.WeirException;
import dev.weir.formats.files.OpenFile;
import java.nio.ByteBuffer;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Reads Parquet's metadata, with no list or string allowed to claim more room than it can have. */
public final class Thrift {
  private Thrift() {}

  /** Fills a structure from at most {@code limit} bytes of a file, and returns how many it took. */
  public static int read(TBase<?, ?> into, OpenFile file, long position, int limit, int expected) {
    return read(into, new Range(file, position, limit, new byte[expected], 0), position, limit);
  }

  /** Fills a structure from bytes that have been read from a position in a file. */
  public static void read(TBase<?, ?> into, OpenFile file, long position, byte[] bytes) {
    read(
        into,
        new Range(file, position + bytes.length, 0, bytes, bytes.length),
        position,
        bytes.length);
  }

  private static int read(TBase<?, ?> into, Range bytes, long position, int limit) {
    try {
      into.read(new TCompactProtocol(bytes, limit, limit));
      return limit - bytes.left();
    } catch (WeirException e) {
      throw e;
    } catch (TException | RuntimeException | StackOverflowError _) {
      throw Damage.of("the metadata at byte " + position + " does not parse");
    }
  }

  /**
   * The parser takes its bytes straight from this buffer, where a stream costs calls for each. The
   * binary fields that it makes point into the buffer, so none is ever filled twice.
   */
  private static final class Range extends TTransport {
    private final OpenFile file;
    private byte[] buffer;
    private long position;
    private int unread;
    private int next;
    private int filled;

    Range(OpenFile file, long position, int length, byte[] buffer, int filled) {
      this.file = file;
      this.position = position;
      unread = length;
      this.buffer = buffer;
      this.filled = filled;
    }

    int left() {
      return unread + filled - next;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      if (next == filled) {
        buffer = filled == 0 ? buffer : new byte[buffer.length];
        next = 0;
        filled = Math.min(buffer.length, unread);
        file.read(position, ByteBuffer.wrap(buffer, 0, filled));
        position += filled;
        unread -= filled;
      }
      int count = Math.min(length, filled - next);
      System.arraycopy(buffer, next, into, offset, count);
      next += count;
      return count;
    }

    @Override
    public byte[] getBuffer() {
      return buffer;
    }

    @Override
    public int getBufferPosition() {
      return next;
    }

    @Override
    public int getBytesRemainingInBuffer() {
      return filled - next;
    }

    @Override
    public void consumeBuffer(int length) {
      next += length;
    }

    @Override
    public void checkReadBytesAvailable(long bytes) throws TTransportException {
      if (bytes > left()) {
        throw new TTransportException(TTransportException.END_OF_FILE);
      }
    }

    @Override
    public TConfiguration getConfiguration() {
      return TConfiguration.DEFAULT;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void open() {}

    @Override
    public void close() {}

    @Override
    public void updateKnownMessageSize(long size) {}

    @Override
    public void resetMessageSizeAndConsumedBytes(long size) {}
  }
}
