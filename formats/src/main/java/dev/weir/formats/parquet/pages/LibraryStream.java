package dev.weir.formats.parquet.pages;

import dev.weir.memory.Raw;
import java.io.IOException;
import java.io.InputStream;

/** A page whose codec comes as an {@link InputStream}. */
final class LibraryStream implements PageStream {
  /** Puts a decompressing stream over a page's bytes. */
  interface Codec {
    InputStream over(InputStream stored) throws IOException;
  }

  private final byte[] transfer;
  private final InputStream bytes;
  private int left;

  LibraryStream(Codec codec, InputStream stored, int size) {
    transfer = new byte[Math.min(size, 16 * 1024)];
    left = size;
    try {
      bytes = codec.over(stored);
    } catch (IOException _) {
      throw Codecs.failure();
    }
  }

  @Override
  public int read(long address, int room) {
    try {
      int count = bytes.read(transfer, 0, Math.min(room, transfer.length));
      left -= count;
      // Reading past the end is what makes the codec check its own checksum.
      if (count <= 0 || (left == 0 && bytes.read() >= 0)) {
        throw Codecs.failure();
      }
      Raw.copyFromArray(transfer, 0, address, count);
      return count;
    } catch (IOException | IllegalStateException | IndexOutOfBoundsException _) {
      throw Codecs.failure();
    }
  }

  @Override
  public void close() {
    try {
      bytes.close();
    } catch (IOException _) {
      throw Codecs.failure();
    }
  }
}
