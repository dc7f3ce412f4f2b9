package dev.weir.shuffle.files;

import dev.weir.core.Checked;
import dev.weir.core.Counter;
import dev.weir.core.Counters;
import dev.weir.core.Faults;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jpountz.lz4.LZ4Factory;

/**
 * A file of independent frames, laid out as {@link Blocks} says. Any thread may call any method,
 * interrupted or not, and none allocates native memory.
 */
public final class ShuffleFile implements AutoCloseable {
  private final SpillDirectory directory;
  private final Path path;
  private final MappedStorage storage;
  private final FrameWriter writer;
  private final FrameReader reader;
  private final Counters counters;
  private volatile boolean closed;
  private boolean kept;

  ShuffleFile(
      SpillDirectory directory,
      Path path,
      MappedStorage storage,
      LZ4Factory lz4,
      Counters counters) {
    this.directory = directory;
    this.path = path;
    this.storage = storage;
    this.counters = counters;
    writer = new FrameWriter(storage, directory.buffers, lz4.fastCompressor());
    reader =
        new FrameReader(
            FrameReader.Storage.of(storage.channel()), directory.buffers, lz4.safeDecompressor());
    Checked.opened(this, "The shuffle file " + path);
  }

  /**
   * Writes 1 byte to 512 MiB as one frame, and returns its position. A failure leaves the earlier
   * frames readable, and the call can be made again.
   *
   * @throws WeirException {@code SPILL_LIMIT}, {@code SPILL_FAILED} or {@code SHUFFLE_CORRUPT}
   */
  public synchronized long append(long address, int length) {
    return write(address, length, counters);
  }

  /**
   * Writes a frame over bytes that no other has, or at the end of those in use, and returns where
   * it ends.
   */
  synchronized long writeAt(long start, long address, int length, Counters charged) {
    // The first frame brings the file's header with it.
    storage.rewind(start == Blocks.FILE_HEADER_BYTES ? 0 : start);
    write(address, length, charged);
    return storage.end();
  }

  private long write(long address, int length, Counters charged) {
    if (length < 1 || length > Blocks.LARGEST_FRAME) {
      throw new IllegalArgumentException("A frame cannot have " + length + " bytes.");
    }
    directory.faults.reach(Faults.Point.WRITE);
    requireOpen();
    try {
      long before = storage.end();
      long position = writer.write(address, length);
      charged.add(Counter.SPILL_BYTES, length);
      charged.add(Counter.DISK_BYTES, storage.end() - before);
      return position;
    } catch (IOException e) {
      throw writeFailure(e);
    }
  }

  /** Returns the decoded length of the frame at a position that {@link #append} gave. */
  public int length(long position) {
    try {
      return reader.header(position).remaining();
    } catch (IOException e) {
      throw damage(position, e);
    }
  }

  /**
   * Decodes a frame of exactly this length into native memory, whose contents are arbitrary after a
   * failure.
   *
   * @throws WeirException {@code SHUFFLE_CORRUPT}
   */
  public void read(long position, long address, int length) {
    directory.faults.reach(Faults.Point.READ);
    try {
      reader.read(position, address, length);
    } catch (IOException e) {
      throw damage(position, e);
    }
  }

  /** Unmaps the write window and frees the unwritten end of the file. Appending may go on later. */
  public synchronized void finish() {
    try {
      if (!closed) {
        storage.trim();
      }
    } catch (IOException e) {
      throw writeFailure(e);
    }
  }

  /** Like {@link #finish}, where the frames that are in use end. */
  synchronized void truncate(long end) {
    storage.rewind(end);
    finish();
  }

  private WeirException writeFailure(IOException cause) {
    return cause instanceof EOFException
        ? damage(storage.end(), cause)
        : SpillDirectory.cannotWrite(path, cause);
  }

  private WeirException damage(long position, IOException cause) {
    requireOpen();
    String reason = cause instanceof EOFException ? "it was cut short" : cause.getMessage();
    return new WeirException(
        ErrorCode.SHUFFLE_CORRUPT,
        "The spill file %s is damaged at byte %d: %s. Check what else uses `spill.dir`."
            .formatted(path, position, reason),
        cause);
  }

  private void requireOpen() {
    if (closed) {
      throw new WeirException(ErrorCode.CLOSED, "The spill file " + path + " was closed.");
    }
  }

  /** Finishes and closes the file, and leaves it where it is. */
  public synchronized void keep() {
    finish();
    kept = true;
    close();
  }

  /** Unmaps and deletes the file. A second call does nothing. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try {
      storage.close();
      if (!kept) {
        Files.deleteIfExists(path);
      }
    } catch (IOException _) {
      // The answer does not depend on it, and the file goes with the engine's folder.
    } finally {
      directory.forget(this);
      Checked.closed(this);
    }
  }
}
