package dev.weir.shuffle.files;

import dev.weir.shuffle.files.ScratchBuffers.Scratch;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** Checks and decodes the blocks of {@link Blocks}, raising IOException on damage. Thread-safe. */
final class FrameReader {
  /** A file's bytes, by position. */
  interface Storage {
    /** Fills the buffer from its start to its limit, and leaves it ready to be read. */
    ByteBuffer read(long position, ByteBuffer into) throws IOException;

    static Storage of(FileChannel channel) {
      return (position, into) -> {
        for (into.rewind(); into.hasRemaining(); ) {
          if (channel.read(into, position + into.position()) < 0) {
            throw new EOFException();
          }
        }
        return into.rewind();
      };
    }
  }

  private final Storage storage;
  private final ScratchBuffers buffers;
  private final LZ4SafeDecompressor decompressor;

  FrameReader(Storage storage, ScratchBuffers buffers, LZ4SafeDecompressor decompressor) {
    this.storage = storage;
    this.buffers = buffers;
    this.decompressor = decompressor;
  }

  Blocks.Header header(long position) throws IOException {
    require(position >= Blocks.FILE_HEADER_BYTES, "no frame starts there");
    Scratch scratch = buffers.take();
    try {
      ByteBuffer bytes = scratch.bytes();
      if (position == Blocks.FILE_HEADER_BYTES) {
        storage.read(0, bytes.limit(Blocks.FILE_HEADER_BYTES));
        require(bytes.getLong(0) == Blocks.FILE_HEADER, "the file's header is wrong");
      }
      storage.read(position, bytes.limit(Blocks.HEADER_BYTES));
      Blocks.Header header = Blocks.Header.readFrom(bytes);
      require(header.isSound(bytes, position), "a block's header fails its checksum");
      return header;
    } finally {
      buffers.giveBack(scratch);
    }
  }

  void read(long framePosition, long address, int length) throws IOException {
    long position = framePosition;
    int done = 0;
    do {
      Blocks.Header header = header(position);
      require(header.remaining() == length - done, "the frame is not of the length expected");
      position += Blocks.HEADER_BYTES;
      ByteBuffer into = ScratchBuffers.view(address + done, header.decodedSize());
      if (header.isCompressed()) {
        decompress(header, position, into);
      } else {
        readBody(header, position, into);
      }
      position += header.size();
      done += header.decodedSize();
    } while (done < length);
  }

  private void decompress(Blocks.Header header, long position, ByteBuffer into) throws IOException {
    Scratch scratch = buffers.take();
    try {
      ByteBuffer body = scratch.bytes().limit(header.size());
      readBody(header, position, body);
      int size = decompressor.decompress(body, 0, header.size(), into, 0, into.capacity());
      require(size == into.capacity(), "a block decodes to the wrong length");
    } catch (LZ4Exception e) {
      throw new IOException("a block is not valid LZ4", e);
    } finally {
      buffers.giveBack(scratch);
    }
  }

  private void readBody(Blocks.Header header, long position, ByteBuffer into) throws IOException {
    int checksum = Blocks.checksum(storage.read(position, into));
    require(checksum == header.bodyChecksum(), "a block fails its checksum");
  }

  private static void require(boolean sound, String damage) throws IOException {
    if (!sound) {
      throw new IOException(damage);
    }
  }
}
