package dev.weir.shuffle.files;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.memory.Raw;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.MappedBytesStore;
import net.openhft.chronicle.bytes.MappedFile;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.core.Jvm;
import net.openhft.chronicle.core.Memory;
import net.openhft.chronicle.core.OS;
import net.openhft.chronicle.core.io.ReferenceOwner;
import org.jspecify.annotations.Nullable;

/**
 * A file's bytes: appended through one mapped chunk at a time, and read by position. Any thread may
 * read; the caller keeps every other call to one thread at a time.
 */
final class MappedStorage implements FrameWriter.Storage, AutoCloseable {
  private static final Memory MAPPED = OS.memory();

  private final ReferenceOwner owner = ReferenceOwner.temporary("weir");
  private final MappedFile chunks;
  private final RandomAccessFile file;
  private final FileChannel channel;
  private final DiskQuota quota;
  private final DiskBlocks diskBlocks;
  private final long windowBytes;
  private @Nullable MappedBytesStore window;
  private long reserved;
  private long end;

  MappedStorage(Path path, DiskQuota quota, DiskBlocks diskBlocks) throws IOException {
    this.quota = quota;
    this.diskBlocks = diskBlocks;
    windowBytes = quota.windowBytes();
    chunks = MappedFile.of(path.toFile(), windowBytes, 0, false);
    // The file is of no use after a crash, so nothing is gained by forcing it to disk.
    chunks.syncMode(SyncMode.NONE);
    file = chunks.raf();
    channel = file.getChannel();
    ignoreInterrupts(channel);
  }

  /** Chronicle keeps a channel open through an interrupt, but the call in progress still fails. */
  private static void ignoreInterrupts(FileChannel channel) {
    try {
      var method = channel.getClass().getMethod("setUninterruptible");
      Jvm.setAccessible(method);
      method.invoke(channel);
    } catch (ReflectiveOperationException e) {
      throw new WeirException(ErrorCode.UNSUPPORTED, "Weir cannot spill on this JVM: " + e, e);
    }
  }

  /** Returns the position of the next byte to be written. */
  @Override
  public long end() {
    return end;
  }

  @Override
  public boolean isSpaceDear() {
    return quota.isDear();
  }

  /** Makes a position the next to be written, and the end for {@link #trim}. */
  @Override
  public void rewind(long position) {
    end = position;
  }

  /**
   * Appends native bytes.
   *
   * @throws EOFException if something else has cut the file short
   */
  @Override
  public void append(long address, long length) throws IOException {
    try {
      for (long done = 0; done < length; ) {
        long morsel = Math.min(length - done, windowBytes - end % windowBytes);
        copy(address + done, windowAtEnd().addressForWrite(end), morsel);
        done += morsel;
        end += morsel;
      }
      // The JVM reports a fault in a mapping late, but by the return from a native call such as
      // this.
      requireWhole();
    } catch (InternalError fault) {
      requireWhole();
      throw new IOException("the system refused a write to its mapping", fault);
    }
  }

  /**
   * Copies word by word. The JVM turns a fault in such a store, as when the file has been
   * truncated, into an {@link InternalError}; a fault in its bulk copy can end the process.
   */
  private static void copy(long from, long to, long length) {
    int words = (int) (length / Long.BYTES);
    for (int word = 0; word < words; word++) {
      long offset = (long) word * Long.BYTES;
      MAPPED.writeLong(to + offset, Raw.getLong(from + offset));
    }
    for (long offset = (long) words * Long.BYTES; offset < length; offset++) {
      MAPPED.writeByte(to + offset, Raw.getByte(from + offset));
    }
  }

  private MappedBytesStore windowAtEnd() throws IOException {
    if (window != null && window.inside(end)) {
      return window;
    }
    unmap();
    reserveTo(end - end % windowBytes + windowBytes);
    window = chunks.acquireByteStore(owner, end);
    window.singleThreadedCheckDisabled(true);
    return window;
  }

  private void reserveTo(long size) throws IOException {
    requireWhole();
    if (size > reserved) {
      quota.take(size - reserved);
      try {
        diskBlocks.reserve(file, reserved, size - reserved);
      } catch (IOException e) {
        quota.giveBack(size - reserved);
        file.setLength(reserved);
        throw e;
      }
      reserved = size;
    }
  }

  private void requireWhole() throws IOException {
    if (file.length() < reserved) {
      throw new EOFException();
    }
  }

  /** Unmaps the window, and gives back the blocks that were reserved and not written. */
  void trim() throws IOException {
    unmap();
    if (reserved > end) {
      requireWhole();
      file.setLength(end);
      quota.giveBack(reserved - end);
      reserved = end;
    }
  }

  private void unmap() {
    if (window != null) {
      window.release(owner);
      window = null;
    }
  }

  FileChannel channel() {
    return channel;
  }

  @Override
  public void close() throws IOException {
    quota.giveBack(reserved);
    // Chronicle would close the file later, on its own thread; it cannot be deleted until then.
    try (chunks;
        file) {
      unmap();
    }
  }
}
