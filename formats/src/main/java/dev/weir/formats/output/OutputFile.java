package dev.weir.formats.output;

import dev.weir.core.Checked;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A new file being written. */
final class OutputFile extends OutputStream {
  private final FileChannel file;
  private long size;
  private boolean closed;

  OutputFile(Path path) throws IOException {
    file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    Checked.opened(this, path.toString());
  }

  @Override
  public void write(int next) throws IOException {
    write(new byte[] {(byte) next});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; done += Bytes.LARGEST_WRITE) {
      write(ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, Bytes.LARGEST_WRITE)));
    }
  }

  void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      size += file.write(bytes);
    }
  }

  long size() {
    return size;
  }

  /** Closes the file once the disk has its bytes. */
  void finish() throws IOException {
    try (OutputFile _ = this) {
      file.force(false);
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      Checked.closed(this);
      file.close();
    }
  }
}
