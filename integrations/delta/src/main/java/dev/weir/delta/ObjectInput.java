package dev.weir.delta;

import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;

/** An object, as Kernel reads a file. */
final class ObjectInput extends SeekableInputStream {
  private final SeekableByteChannel channel;
  private final DataInputStream bytes;

  ObjectInput(SeekableByteChannel channel) {
    this.channel = channel;
    bytes = new DataInputStream(Channels.newInputStream(channel));
  }

  @Override
  public long getPos() throws IOException {
    return channel.position();
  }

  @Override
  public void seek(long position) throws IOException {
    channel.position(position);
  }

  @Override
  public void readFully(byte[] into, int offset, int length) throws IOException {
    bytes.readFully(into, offset, length);
  }

  @Override
  public int read() throws IOException {
    return bytes.read();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return bytes.read(into, offset, length);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
