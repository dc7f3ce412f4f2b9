package dev.weir.shuffle.files;

import dev.weir.core.Counters;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The spill files that an engine's small tables and results share, so that each costs neither a
 * descriptor nor a mapped window. The room of a freed frame is used again, a free end is cut off,
 * and an empty file is deleted. Thread-safe.
 */
public final class SharedFiles {
  /** A file grows no further than this, so that a frame at its end keeps only so much on disk. */
  private static final long FILE_BYTES = 64 * Sizes.MIB;

  private final SpillDirectory directory;

  /** The files that take frames, oldest first. */
  private final List<Shared> files = new ArrayList<>();

  /** The one file that may have a window mapped. */
  private @Nullable Shared lastWritten;

  private record Shared(ShuffleFile file, FreeSpace space) {}

  /** One frame, which is its owner's to read and to free. */
  public final class Slot {
    private final Shared shared;
    private final long start;
    private final long end;

    private Slot(Shared shared, long start, long end) {
      this.shared = shared;
      this.start = start;
      this.end = end;
    }

    /** Decodes the frame, as {@link ShuffleFile#read} does. */
    public void read(long address, int length) {
      shared.file().read(start, address, length);
    }

    /** Frees the frame, once. Nobody may still be reading it. */
    public void free() {
      release(shared, start, end);
    }
  }

  SharedFiles(SpillDirectory directory) {
    this.directory = directory;
  }

  /**
   * Writes bytes as one frame, and counts them. A failure changes no other frame.
   *
   * @throws WeirException {@code SPILL_LIMIT} or {@code SPILL_FAILED}
   */
  public synchronized Slot write(long address, int length, Counters counters) {
    long room = Blocks.mostBytes(length);
    while (true) {
      Shared shared =
          files.stream()
              .filter(
                  each -> each.space().hasHoleFor(room) || each.space().end() + room <= FILE_BYTES)
              .findFirst()
              .orElse(null);
      boolean fresh = shared == null;
      if (shared == null) {
        shared = new Shared(directory.create(counters), new FreeSpace(Blocks.FILE_HEADER_BYTES));
        files.add(shared);
      }
      try {
        return write(shared, room, address, length, counters);
      } catch (WeirException e) {
        if (fresh || e.code() != ErrorCode.SHUFFLE_CORRUPT) {
          throw e;
        }
        // Something has cut the file short. That is for its readers to learn, and no reason for
        // this writer to fail.
        files.remove(shared);
      }
    }
  }

  private Slot write(Shared shared, long room, long address, int length, Counters counters) {
    if (lastWritten != null && !lastWritten.equals(shared)) {
      trim(lastWritten);
    }
    lastWritten = shared;
    long start = shared.space().take(room);
    long end;
    try {
      end = shared.file().writeAt(start, address, length, counters);
    } catch (RuntimeException | Error e) {
      release(shared, start, start + room);
      throw e;
    }
    shared.space().giveBack(end, start + room - end);
    return new Slot(shared, start, end);
  }

  private synchronized void release(Shared shared, long start, long end) {
    long before = shared.space().end();
    shared.space().giveBack(start, end - start);
    if (shared.space().end() == Blocks.FILE_HEADER_BYTES) {
      files.remove(shared);
      shared.file().close();
    } else if (shared.space().end() < before) {
      trim(shared);
    }
  }

  private void trim(Shared shared) {
    try {
      shared.file().truncate(shared.space().end());
    } catch (WeirException _) {
      // Nobody's answer depends on this. The file takes no more frames, and goes with its last one.
      files.remove(shared);
    }
  }
}
