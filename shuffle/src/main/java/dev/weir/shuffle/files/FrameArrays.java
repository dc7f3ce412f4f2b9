package dev.weir.shuffle.files;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;

/**
 * Frames as arrays, to send to another process. Each array is laid out as a file of one frame, so
 * it has the version, the checksums and the compression of {@link Blocks}. Not thread-safe.
 */
public final class FrameArrays {
  private final ScratchBuffers buffers;
  private final LZ4Factory lz4;
  private final Growing output = new Growing();
  private final FrameWriter writer;

  FrameArrays(ScratchBuffers buffers, LZ4Factory lz4) {
    this.buffers = buffers;
    this.lz4 = lz4;
    writer = new FrameWriter(output, buffers, lz4.fastCompressor());
  }

  public byte[] encode(long address, int length) {
    try {
      output.rewind(0);
      writer.write(address, length);
      return Arrays.copyOf(output.bytes, output.size);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns how many bytes a frame decodes to. */
  public int length(byte[] frame) {
    try {
      return reader(frame).header(Blocks.FILE_HEADER_BYTES).remaining();
    } catch (IOException e) {
      throw damage(e);
    }
  }

  public void decode(byte[] frame, long address, int length) {
    try {
      reader(frame).read(Blocks.FILE_HEADER_BYTES, address, length);
    } catch (IOException e) {
      throw damage(e);
    }
  }

  private FrameReader reader(byte[] frame) {
    return new FrameReader(
        (position, into) -> {
          if (position + into.limit() > frame.length) {
            throw new EOFException("it was cut short");
          }
          return into.rewind().put(0, frame, (int) position, into.limit());
        },
        buffers,
        lz4.safeDecompressor());
  }

  private static WeirException damage(IOException cause) {
    return new WeirException(
        ErrorCode.SHUFFLE_CORRUPT,
        "A frame was damaged on its way between tasks: " + cause.getMessage() + ".",
        cause);
  }

  private static final class Growing implements FrameWriter.Storage {
    private byte[] bytes = new byte[1024];
    private int size;

    @Override
    public long end() {
      return size;
    }

    @Override
    public void append(long address, long length) {
      int end = Math.toIntExact(size + length);
      if (end > bytes.length) {
        bytes = Arrays.copyOf(bytes, end + end / 2);
      }
      Raw.copyToArray(address, bytes, size, (int) length);
      size = end;
    }

    @Override
    public void rewind(long position) {
      size = (int) position;
    }

    /** The bytes cross a disk and a network. */
    @Override
    public boolean isSpaceDear() {
      return true;
    }
  }
}
