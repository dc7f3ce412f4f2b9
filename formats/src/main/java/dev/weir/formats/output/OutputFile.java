package dev.weir.formats.output;

import dev.weir.core.Checked;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.file.Path;

/** A file being written, which unlike a channel an interrupt cannot close. */
final class OutputFile extends FilterOutputStream {
  private final FileOutputStream file;
  private long size;

  OutputFile(Path path) throws IOException {
    this(new FileOutputStream(path.toFile()));
    Checked.opened(this, path.toString());
  }

  private OutputFile(FileOutputStream file) {
    super(file);
    this.file = file;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    file.write(bytes, offset, length);
    size += length;
  }

  long size() {
    return size;
  }

  /** Returns once the disk has the bytes. */
  void sync() throws IOException {
    file.getFD().sync();
  }

  @Override
  public void close() throws IOException {
    Checked.closed(this);
    file.close();
  }
}
