package dev.weir.shuffle.files;

import dev.weir.core.Sizes;
import dev.weir.shuffle.files.ScratchBuffers.Scratch;
import java.io.IOException;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Compressor;

/** Turns bytes into the blocks of {@link Blocks}, compressing while it pays. Not thread-safe. */
final class FrameWriter {
  private static final long SHORTEST_PAUSE = 256 * Sizes.KIB;
  private static final long LONGEST_PAUSE = 16 * Sizes.MIB;

  /** Where the blocks go. */
  interface Storage {
    long end();

    void append(long address, long length) throws IOException;

    void rewind(long position);

    /** Returns whether even a small saving is worth the time that compressing takes. */
    boolean isSpaceDear();
  }

  private final Storage storage;
  private final ScratchBuffers buffers;
  private final LZ4Compressor compressor;
  private long pause;
  private long bytesUntilNextTry;

  FrameWriter(Storage storage, ScratchBuffers buffers, LZ4Compressor compressor) {
    this.storage = storage;
    this.buffers = buffers;
    this.compressor = compressor;
  }

  /** Writes a whole frame and returns its position, or else leaves the file as it was. */
  long write(long address, int length) throws IOException {
    long start = storage.end();
    try {
      for (int done = 0; done < length; ) {
        done += writeBlock(address + done, length - done);
      }
    } catch (IOException | RuntimeException e) {
      storage.rewind(start);
      throw e;
    }
    return Math.max(start, Blocks.FILE_HEADER_BYTES);
  }

  /** Writes one block, and returns how many of the bytes it took. */
  private int writeBlock(long address, int remaining) throws IOException {
    int rawSize;
    Scratch scratch = buffers.take();
    try {
      ByteBuffer bytes = scratch.bytes();
      if (storage.end() == 0) {
        bytes.putLong(0, Blocks.FILE_HEADER);
        storage.append(scratch.address(), Blocks.FILE_HEADER_BYTES);
      }
      rawSize = (int) Math.min(remaining, Math.max(Blocks.COMPRESSED_SPAN, bytesUntilNextTry));
      int size = bytesUntilNextTry > 0 ? rawSize : compress(address, rawSize, bytes);
      if (size < rawSize) {
        int checksum = Blocks.checksum(bytes.slice(Blocks.HEADER_BYTES, size));
        new Blocks.Header(remaining, -size, checksum).writeTo(bytes, storage.end());
        storage.append(scratch.address(), Blocks.HEADER_BYTES + size);
        return rawSize;
      }
      int checksum = Blocks.checksum(ScratchBuffers.view(address, rawSize));
      new Blocks.Header(remaining, rawSize, checksum).writeTo(bytes, storage.end());
      storage.append(scratch.address(), Blocks.HEADER_BYTES);
    } finally {
      buffers.giveBack(scratch);
    }
    storage.append(address, rawSize);
    bytesUntilNextTry -= rawSize;
    return rawSize;
  }

  /**
   * Returns the compressed size. LZ4 runs at a quarter of the speed of a raw write, so it must
   * remove two thirds of the bytes to be worth its time, or an eighth once much is on disk. Each
   * time that it fails to, twice as many bytes are stored raw before the next try.
   */
  private int compress(long address, int length, ByteBuffer into) {
    ByteBuffer from = ScratchBuffers.view(address, length);
    int room = into.capacity() - Blocks.HEADER_BYTES;
    int size = compressor.compress(from, 0, length, into, Blocks.HEADER_BYTES, room);
    int worthwhile = storage.isSpaceDear() ? length - length / 8 : length / 3;
    pause = size <= worthwhile ? 0 : Math.clamp(2 * pause, SHORTEST_PAUSE, LONGEST_PAUSE);
    bytesUntilNextTry = pause;
    return size;
  }
}
