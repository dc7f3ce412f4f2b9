package dev.weir.formats.objects;

import dev.weir.core.Planning;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** An object, for the code that reads through {@link Files}. */
final class ObjectChannel implements SeekableByteChannel {
  private final ObjectReader reader;
  private final long size;
  private long position;
  private boolean open = true;

  ObjectChannel(ObjectPath path) throws IOException {
    size = path.look().size();
    reader = new ObjectReader(path, size, Planning.cancellation());
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    int count = reader.read(into, position);
    position += Math.max(0, count);
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long next) {
    position = next;
    return this;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int write(ByteBuffer bytes) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long length) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
    reader.close();
  }
}
